"""Every sample: its scene, its name and its five colours."""

from collections.abc import Callable
from typing import TypeAlias

from core.render.samples import landscapes, lights, patterns
from core.render.samples.canvas import Canvas, Scheme

Scene: TypeAlias = Callable[[Canvas, Scheme], None]

SCENES: dict[Scene, dict[str, str]] = {
    landscapes.hills: {
        "misty-hills-at-dawn": "c9b6d8 e8b9bd fde6d2 4b3f68 fff6dc",
        "misty-green-hills": "cfe3dc a9cbbb eef5e6 1f4a40 fffdf0",
        "misty-blue-mountains": "a9c8e4 9dbbd8 e8f1f8 1d3a5c ffffff",
        "golden-hills": "e9a95c eeb068 fde3a8 5c2e1c fff8d8",
        "ink-wash-mountains": "dcdcd8 bfc1c0 f1f0ea 202428 fafaf6",
    },
    landscapes.sea: {
        "rose-sunset-at-sea": "6b4a94 ec7fa0 ffc9a3 47285e ffe6c0",
        "amber-sunset-at-sea": "50406e e8743f ffc55c 33203c ffe9a0",
        "pastel-morning-sea": "9cc6e0 d5e2ec fdeadb 5590aa fffaf0",
        "moonlit-sea": "070f26 15294e 3a5680 050b1c b9cce6",
    },
    landscapes.couple: {
        "couple-by-a-lilac-sea": "8d76c0 f0a0c8 ffe0d0 8a5a9c fff2e4",
        "couple-at-sunset": "a03c6c f8707c ffc890 7c2c50 ffecc8",
    },
    landscapes.boat: {
        "lone-boat-in-grey-mist": "9aa3aa b4bcc1 dadfe0 22282e ffffff",
        "lone-boat-at-blue-hour": "23364f 4a6480 8ea3b6 0c1420 ffffff",
        "boat-on-a-still-jade-lake": "b5d8d6 a4ccc4 f0f6ec 24484a ffffff",
    },
    landscapes.dunes: {
        "golden-dunes": "5fa3cf e39a48 f4cb8c 7a3a1e fbe9cc",
        "dunes-at-dusk": "5a5288 c9745e e6a890 3e2444 f9cdb0",
    },
    landscapes.forest: {
        "bare-trees-in-green-fog": "0e1a18 3d564c 22332d 030706 a9c4a8",
        "bare-trees-in-grey-fog": "3a3e42 80868a 54595c 08090b d8dcdc",
        "bare-trees-in-night-fog": "070c18 24364e 131e30 010308 7c9cbc",
        "bare-trees-in-red-fog": "140406 4e1416 260a0c 050102 c8503c",
    },
    landscapes.lone_tree: {
        "lone-tree-in-snow": "8f9cab c3cbd3 e2e5e8 23272e f2f4f6",
        "lone-tree-under-grey-sky": "3b3f46 73777c b0afa9 131417 26282a",
        "lone-tree-in-faded-field": "7d7364 b3a68e dbceb2 2b241c 6b5e48",
    },
    landscapes.rain: {
        "walking-in-blue-rain": "16233a 304762 62809c 070c16 cfe0ee",
        "walking-in-grey-rain": "3c4146 6b7278 a4aaae 0f1113 e4e6e4",
        "rain-under-a-street-lamp": "10161e 26323c 4e5c62 05070a f0c880",
        "walking-in-teal-rain": "1c3438 41646a 87a4a4 081214 dfeae2",
    },
    landscapes.storm: {
        "violet-thunderstorm": "1a1430 3e3268 74629c 07050f c4b0ff",
        "red-thunderstorm": "2a0406 8c1010 e04414 0c0203 ff9050",
        "steel-thunderstorm": "141a22 35434f 70818a 06080b b8d4f0",
    },
    landscapes.fire: {
        "wildfire": "4a0806 c4180a ff7010 0e0303 ffdc60",
        "crimson-inferno": "38020a 940410 ea2412 080102 ff9a30",
    },
    landscapes.blossoms: {
        "cherry-blossoms": "fbe9ec f8d3dc f08cab 573238 fff6f8",
        "blossoms-in-blue-sky": "74b9e8 d5ecf8 f7b0c8 4a3030 ffffff",
        "plum-blossoms-at-dusk": "4c2a5c c0648c f2789f 24101e ffdce6",
        "red-plum-blossoms-on-silk": "f2e8d6 eadcc4 c02a38 2a1e1a ec7078",
    },
    landscapes.meadow: {
        "yellow-flower-meadow": "3a9eea 84c040 ffd21e 24662a ffffff",
        "poppy-meadow": "6db6e8 9cc050 ee3a28 356a2c fff0b0",
        "pink-flower-meadow": "a8cdee a5cb84 f78fbc 4a8450 fff4f8",
    },
    lights.stars: {
        "milky-way-over-pines": "050a20 12265a 3f6a9c 02040c b9c8f4",
        "violet-starry-night": "120a2c 3c2268 c8708c 080414 f0c0f0",
        "teal-starry-night": "03121a 0a3442 3c8484 01080c b4e8e4",
    },
    lights.aurora: {
        "green-aurora": "040c1e 0c2c3e 4a6ad0 02060c 54f4a4",
        "pink-aurora": "0c0826 221c50 f05aa8 04030e 68e4d8",
    },
    lights.moon: {
        "graveyard-under-a-pale-moon": "080e12 1c2e32 3e5654 020405 d4e2c8",
        "graveyard-under-a-blood-moon": "0c0408 2c0c12 501a18 030102 dc5030",
    },
    lights.city: {
        "city-at-twilight": "1a2050 684a8c f4946c 0e0e22 ffe09a",
        "neon-city": "10062c 4c1478 f0349c 08041a 7cf0ff",
        "city-at-midnight": "050a16 12223c 3a5474 03060c f4d494",
    },
    lights.cabin: {
        "warm-cabin-in-snow": "182446 34497a 8496c0 0a1020 ffb040",
        "warm-cabin-at-dusk": "46304e a86462 e0b49c 1e1420 ffb84c",
    },
    lights.candles: {
        "amber-candlelight": "4a200c 9c5220 ffa030 160904 ffe8b0",
        "honey-candlelight": "7a4620 cc9050 ffbc5c 381c0c fff2cc",
        "rose-candlelight": "500e24 a82c48 ff7c74 1c040c ffdcc4",
    },
    lights.bokeh: {
        "golden-fairy-lights": "5a2c10 c8701e ffb448 1e0e06 ffecb4",
        "blush-bokeh": "e89aae f8b8c4 ffdcd4 b85c86 fff8f0",
        "cold-blue-bokeh": "10284a 245488 5c94c4 060e1e c4e0f4",
        "sunlight-through-leaves": "6ca444 a8d060 e0f094 2c6434 fffcd8",
    },
    lights.wet_window: {
        "raindrops-on-a-grey-window": "3e464e 727c84 98a0a4 14181c d0d6d8",
        "raindrops-on-a-blue-window": "14243c 34506e 5a7894 060c18 a8c0d4",
    },
    lights.hearts: {
        "pink-hearts": "fbd5dc f67fa2 e84a7c f4a4bc fff4f4",
        "red-hearts": "6c0c28 d02048 ff6480 2c0412 ffc8c8",
    },
    lights.fireworks: {
        "festival-fireworks": "0a0a26 ff3c8c 30c8ff 8cf050 ffc830",
        "golden-fireworks": "160a1c ff7a28 ff4050 ffd890 ffb830",
    },
    patterns.confetti: {
        "party-confetti": "fffaf0 ff4878 20b8e0 58cc58 ffc41c",
        "confetti-on-yellow": "ffd830 ff4c5c 1c9ce8 9048d8 ffffff",
        "gold-confetti-on-navy": "101a38 d8a840 f4dc9c b07c2c fff8e8",
    },
    patterns.balloons: {
        "bright-balloons": "48b0f0 38c878 ff8c20 f43858 ffd420",
        "pastel-balloons": "b4dcf4 b8a0ec 84dcc0 ffdc84 ff9cbc",
    },
    patterns.knit: {
        "red-winter-knit": "a8282a 2c5c40 e8b458 f8eedc f8eedc",
        "oatmeal-knit": "e4d0b0 a85c34 d08c3c 6c4428 b87c4c",
        "rust-knit": "b45c28 f0dcb8 5c301c f4e4c8 e8a848",
    },
    patterns.weave: {
        "autumn-woven-plaid": "e8cc9c b4481e 5c3820 d08c2c fff4dc",
        "sage-woven-linen": "eeeadc a4b8a0 c8bca0 88a4ac ffffff",
    },
    patterns.poster: {
        "primary-shapes-poster": "f4ecdc dc3424 1c4c9c 1c1c20 f8bc1c",
        "terracotta-shapes-poster": "f2e6d6 c8694a dcae84 5c6c58 e4b8ac",
        "pop-shapes-poster": "fff0d8 ff5c8c 18b8a8 5c40c8 ffb018",
    },
    patterns.shards: {
        "red-shards": "140204 d40c10 ff4814 080204 ffd8a0",
        "black-shards-on-red": "98060a f42810 300204 0c0204 ffb020",
        "steel-shards": "0a0c10 4c5868 98a4b4 040508 f4f8ff",
    },
}
