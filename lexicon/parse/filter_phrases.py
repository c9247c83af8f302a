"""The set phrases for filters of shape, size, kind and names, and for removing a filter."""

import re
from collections.abc import Callable
from functools import cache
from typing import TypeAlias

from lexicon.parse.dates import END, START
from lexicon.parse.deferred import DeferredPattern
from lexicon.parse.filter_types import (
    PRINT_SIDES,
    WHEN,
    Facet,
    Filter,
    HasText,
    InFolder,
    MinSize,
    OfKind,
    Ratio,
    Recent,
    SameDay,
    Shape,
    TextField,
)
from lexicon.parse.numbers import read_number

PICTURES = (
    r"(?:photo(?:graph)?s?|pictures?|pics?|pix|images?|shots|snaps|snapshots|ones|selfies?|memories"
    r"|screenshots?|anything|everything|something|stuff|files?|照片|相片|图片|合影|合照|截图"
    r"|回忆|[图照])"
)
STOP = r"(?= ?(?:$|[,.;!?。、]|(?:only|please|pls|instead|too|thanks)\b))"
_CLAUSE_START = r"(?:^|(?<=[,.;!?。、])|(?<=[,.;!?。、] ))"
_FORMAT = r"(?:[- ](?:orientation|oriented|format|mode|layout|shaped?|aspect|crops?))"
_AS_SHAPE = rf"(?:{_FORMAT}|{STOP}|(?= (?:{PICTURES}|wallpapers?|paintings|from|and|or|not|\d))) ?"
_AT_LEAST = (
    r"(?:at least|over|above|(?:larger|bigger|more) than|min(?:imum)?|>=?|至少|大于|超过|不低于) ?"
)
_LINKS = r"from|in|taken|with|without|but|that|and|only|please|before|after|since|last|not|no|on"
_QUOTED = r"""["“「『《](?P<quoted>[^"”」』》]{1,80})["”」』》]|'(?P<single>[^']{1,80})'"""
_WORD = r"[^\s,;!?。、\"“]{1,80}"
_VALUE = rf"(?:{_QUOTED}|(?P<plain>{_WORD}(?: (?!(?:{_LINKS}|{PICTURES})\b){_WORD}){{0,3}}))"
_HAN_VALUE = rf"(?:{_QUOTED}|(?P<plain>[^\s,;!?。、的]{{1,40}}?)(?=的|$|[\s,;!?。、]))"
_HAN_NAME = r"[^\s,;!?。、的在从看找:]{1,20}?"
_RATIOS = (
    "1:1|2:1|1:2|3:1|3:2|2:3|4:3|3:4|5:4|4:5|7:5|5:7|16:9|9:16|16:10|21:9|32:9|9:19.5|2.35:1|2.39:1"
)
_PAINTINGS = r"paintings|artworks|illustrations|drawings|画作|绘画作品"
_PHOTOS = r"photo(?:graph)?s|照片|摄影作品"
_ONLY = r"(?:only|just|只要|只看|只找|仅限?|换成) ?"
_NOT = (
    r"(?:no|not|non|without|except(?: for)?|excluding|exclude|skip|hide|leave out|nothing|no more"
    r"|(?:don't|do not) (?:want|show|include)(?: me)?|get rid of|remove|minus|rather than"
    r"|instead of"
    r"|(?:any(?:where|thing|time)|every(?:where|thing)|all) (?:but|except)|other than|apart from"
    r"|不要|不是|不看|不含|不包括|别给我|别要|除了|排除|去掉|不在|非)"
)
NEGATION_AFTER = re.compile(
    r" ?(?:[就都也]?(?:算了|不要了?|不用了|去掉|除外)|excluded)(?=$|[\s,.;。吧])"
)
NEGATION = re.compile(rf"{START}{_NOT}[ -]?(?:(?:the|any|those|all) )*(?:{PICTURES} )?$")

Make: TypeAlias = Callable[[re.Match[str], str], Filter]
"""Takes the match in the normalised text, and the text as typed."""


def _value(match: re.Match[str], typed: str) -> str:
    group = next(name for name in ("quoted", "single", "plain") if match.groupdict().get(name))
    return typed[slice(*match.span(group))].strip().rstrip(".")


def _text(field: TextField) -> Make:
    return lambda match, typed: HasText(field, _value(match, typed))


def _folder(match: re.Match[str], typed: str) -> InFolder:
    return InFolder(_value(match, typed))


def _same_day(match: re.Match[str], _: str) -> SameDay:
    words = match["number"] or match["nth"]
    return SameDay(read_number(words) if words else None)


def _ratio(match: re.Match[str], _: str) -> Ratio:
    across, down = map(float, re.findall(r"[\d.]+", match["ratio"]))
    return Ratio(across, down)


def _side(match: re.Match[str], _: str) -> MinSize:
    side, pixels = match["side"] or "", int(match["pixels"])
    if side.strip() in ("wide", "宽"):
        return MinSize(width=pixels)
    return MinSize(height=pixels) if side else MinSize(long=pixels)


def _always(found: Filter) -> Make:
    return lambda match, typed: found


@cache
def phrases() -> list[tuple[DeferredPattern, Make]]:
    """Lists them in the order to try, as the first to match some words takes them."""
    ratios = _RATIOS.replace(".", r"\.").replace(":", " ?[:比x×] ?")
    holds = r"(?: (?:contain(?:s|ing)?|includ(?:es|ing)|has|with|is|says?|mentions?|starts with))?"
    han_holds = r"[里中]?(?:包含|含有|带有?|[是为叫含有]|写着|提到|:) ?"
    rules: dict[str, Make] = {
        # File names, keywords and captions.
        rf"(?:{_CLAUSE_START}|(?<=files )|(?<=file )|(?<=photos )|(?<=photo )|(?<=picture )"
        rf"|(?<=pictures )|(?<=ones )|(?<=one )|(?<=images )|(?<=image )|(?=\w+ \S*[\d_\"“]))"
        rf"(?:named|called|titled) {_VALUE}": _text("name"),
        rf"(?:(?:with|whose|where) )?(?:the )?file ?name(?:{holds} |: ?){_VALUE}": _text("name"),
        rf"(?:文件名|名字(?=[里中]?[包含带有])){han_holds}{_HAN_VALUE}": _text("name"),
        rf"(?:tagged(?: with| as)? (?!(?:walls?|trains?)\b)|with (?:the )?(?:tag|keyword) "
        rf"|(?:tag|keyword): ?){_VALUE}": _text("keyword"),
        rf"(?:标签{han_holds}|标记[为了]|标了|关键[词字][里中]?(?:包含|含有"
        rf"|[带含有])){_HAN_VALUE}": _text("keyword"),
        rf"(?:带有?|打了|有) ?(?:{_QUOTED}|(?P<plain>{_HAN_NAME})) ?标签": _text("keyword"),
        rf"(?:captioned |(?:(?:with|whose|where) )(?:the |a )?(?:caption|description){holds} "
        rf"|caption(?:: ?| (?:says|contains|mentions) )){_VALUE}": _text("caption"),
        rf"(?:备注|说明|描述|标题)[里中]?(?:包含|含有|[带含有]|写着"
        rf"|提到)了?{_HAN_VALUE}": _text("caption"),
        rf"with (?:{_QUOTED}|(?P<plain>{_WORD}(?: {_WORD})?)) in (?:the|its|their)"
        r" (?P<field>caption|description|(?:file ?)?name)s?": (
            lambda m, t: HasText("name" if "name" in m["field"] else "caption", _value(m, t))
        ),
        # Folders.
        rf"(?:(?:in|from|inside|under) (?:the |my |our )?|{_CLAUSE_START})(?:folder"
        rf"|directory|album)"
        rf"(?: called | named |: ?| (?!(?:covers?|art|artwork|of|icons?)\b)){_VALUE}": _folder,
        rf"(?:(?:in|from|inside|under|within|search|open) (?:the |my |our )?|(?:the|my|our) "
        rf"|{_CLAUSE_START}(?!.* (?:in|from|the|my|our) ))"
        rf"(?:{_QUOTED}|(?P<plain>(?:(?!(?:in|from|the|my|our|an?|any|this|that|same|which|what)\b)"
        rf"{_WORD} ){{1,4}}?)) ?(?:(?:sub)?folder|directory|album(?! (?:covers?|art)))": _folder,
        rf"(?:[在从看找]|只要|打开|(?<![^\s,;。、的])(?!不要|只要)|(?<=不要))(?:一?下)? ?"
        rf"(?:{_QUOTED}|(?!哪|这个|那个|所有|任何)(?P<plain>{_HAN_NAME})) ?(?:这个|那个)?"
        r"(?:文件夹|目录(?=[里下中])|相册(?!封面))(?:[里下中内]面?)?": _folder,
        # A bare file name.
        r"(?P<plain>(?:img|dsc[fn]?|pxl|dji|gopr)[_-]?\d{3}[a-z0-9_-]*(?:\.[a-z]{3,4})?"
        r"|[a-z0-9_-]{1,80}\.(?:jpe?g|png|heic|webp|tiff?|avif|gif|dng|cr[23]|nef"
        r"|arw))": _text("name"),
        # Times that depend on the results or the library.
        r"(?:(?:the )?rest of (?:that|the same|this)|(?:more|others?|else) (?:from|on) that"
        r"|from that|(?:what )?else (?:\w+ ){1,3}(?:on )?that|(?:from |on )?(?:the"
        r"|that) same|same) day"
        r"(?: as (?:number |no\.? ?|#)?(?P<number>\d\d?))?"
        r"|(?:[和跟与]?第(?P<nth>\d\d?|[一二三四五六七八九])张)?"
        r"(?:同一天|(?:那|当)一?天(?=拍|的?其[他它余]|还拍|的照片|的$))(?:还?拍[的了]?)?的?"
        r"(?:其[他它余]的?)?": _same_day,
        rf"(?:the )?(?:(?:most |more )?recent|latest|newest)(?: first|{STOP}"
        rf"|(?= (?:[a-z]+ ){{0,2}}{PICTURES}\b))|(?:taken|shot|from) (?:recently|lately)"
        r"|recently (?:taken|shot)|(?:最近|近期|最新|刚刚?)拍摄?的?"
        rf"|(?:最近|近期|最新)(?:的?$|(?=的?\w{{0,3}}{PICTURES}))": _always(Recent()),
        # Shapes. "Portrait", "landscape" and "square" are subjects unless the words say not.
        rf"(?:aspect ratio |ratio |比例)?(?<![\d:.])(?<!at )(?P<ratio>{ratios})(?![\d:]|\.\d"
        rf"| ?[ap]m)"
        r"(?: aspect ratio| ratio| format| ?的?比例)?": _ratio,
        rf"(?:vertical|upright)(?:{_AS_SHAPE}|(?! (?:lines?|stripes?|gardens?|cliffs?|walls?|bars?"
        rf"|blinds|forest|piano|bass|rhythm)\b))|(?<!px )(?<!pixels )tall{_AS_SHAPE}"
        rf"|portrait{_FORMAT}"
        rf"|portrait(?= (?:ones|only)\b)|(?:in |(?<=only )|(?<=just ))portrait{STOP}"
        rf"|(?:(?<=to be )|(?<=must be )|(?<=should be ))portrait(?:{STOP}|(?= (?:with|and|so)\b))"
        rf"|{_CLAUSE_START}portrait(?= (?:please|pls|instead))"
        r"|[竖直](?:版|幅|屏|构图)(?:图(?!片))?|竖图片?|竖向|竖着?(?:拍)?的|纵向(?:构图|的)": (
            _always(Shape("vertical"))
        ),
        rf"horizontal(?:{_AS_SHAPE}|(?! (?:lines?|stripes?|bands?|bars?|rain)\b))|widescreen"
        rf"|(?<!px )(?<!pixels )wide(?! shots){_AS_SHAPE}|landscape{_FORMAT}"
        rf"|landscape(?= ones\b)|in landscape{STOP}"
        r"|横(?:版|屏|构图)(?:图(?!片))?|横图片?|横向|横幅的|横着?(?:拍)?的|宽屏|宽幅": (
            _always(Shape("wide"))
        ),
        rf"(?:{_CLAUSE_START}|(?<=only )|(?<=just )|(?<=not )|(?<=no )|(?<=or )|(?<=them )"
        rf"|(?<=but )|(?<=and )|(?<=me )|(?<=any )|(?<=about ))square{_AS_SHAPE}"
        rf"|square(?:{_FORMAT}|(?= (?:ones|only)\b))|正?方形?图片?|正?方形(?:构图|的(?=$"
        rf"|{PICTURES}))"
        r"|正方形$|方构图|方的$": _always(Shape("square")),
        rf"panoramas|panos|panoramic(?= {PICTURES})|全景(?:图片?"
        rf"|照片?)": _always(Shape("panorama")),
        # Sizes.
        r"(?:(?:large|big|sharp|good) enough|suitable|high[- ]res(?:olution)?(?: enough)?) "
        r"(?:to (?:be )?|for (?:an? )?(?:\w+ )?)print(?:s|ing|ed)?|printable|print[- ]"
        r"(?:quality|ready|size)"
        r"|high[- ]?res(?:olution)?|hi[- ]res|hires|(?:(?:清晰度|分辨率|像素|尺寸)?够?[大高]?)"
        r"(?:能够?|可以|适合|够|可)(?:用来|拿去)?(?:打印|印刷|冲印)"
        r"|(?:高分辨率|高清大图|高清|分辨率高|像素高)(?:一?点"
        r"|一些)?": _always(MinSize(*PRINT_SIDES)),
        rf"(?:{_AT_LEAST}|in |(?={_CLAUSE_START})|(?=4k ?(?:wallpaper|壁纸|以上|only|or"
        rf"|{PICTURES})))"
        r"4k(?: or (?:more|larger|higher)|以上)?": _always(MinSize(2160, 3840)),
        rf"{_AT_LEAST}(?P<a>\d{{3,5}}) ?[x×*] ?(?P<b>\d{{3,5}})(?: ?(?:px|pixels|像素))?": (
            lambda m, t: MinSize(width=int(m["a"]), height=int(m["b"]))
        ),
        rf"(?:{_AT_LEAST}|(?=\d+ ?像素以上))(?P<pixels>\d{{3,5}}) ?(?:px|pixels|像素)(?:以上)?"
        r"(?P<side> wide| tall| high|宽|高)?": _side,
        rf"(?:{_AT_LEAST})?(?P<n>\d{{1,4}}) ?(?:mp|megapixels?|(?P<wan>万像素))(?:以上)?": (
            lambda m, t: MinSize(pixels=int(m["n"]) * (10**4 if m["wan"] else 10**6))
        ),
        # Kinds. "Photos" alone is how people say pictures.
        r"(?:chat )?screen ?(?:shots?|caps|grabs?)|(?:聊天|屏幕|手机)?(?:截图|截屏)": (
            _always(OfKind("screenshot"))
        ),
        rf"{_ONLY}(?:{_PHOTOS}){STOP}|{_CLAUSE_START}(?:{_PHOTOS}) only"
        rf"|{_CLAUSE_START}(?:{_PHOTOS})(?=,? (?:not|no|rather than) (?:{_PAINTINGS}))"
        rf"|(?<=画,)要?(?:{_PHOTOS}){STOP}"
        rf"|(?:real|actual) (?:{_PHOTOS})|真实的?照片|实拍(?:照片|图)?"
        rf"|(?:(?<=no )|(?<=not )|(?<=without )|(?<=不要)|(?<=不是))(?:{_PHOTOS}){STOP}": (
            _always(OfKind("photo"))
        ),
        rf"(?P<keep>(?<=oil )|(?<=ink )|(?<=cave )|(?<=watercolour )|(?<=watercolor ))?"
        rf"(?:{_PAINTINGS})|(?:(?<=only )|(?<=not a )|(?<=no )|(?<=not ))(?:painting|art"
        rf"|artwork){STOP}"
        r"|(?:(?<=只要)|(?<=不要)|(?<=只看)|(?<=不是))(?:绘画|插画|画)(?=$|[\s,;。、])"
        r"|(?:(?<=只要)|(?<=只看))(?P<keep_han>油画|水彩画?|国画|水墨画?|版画)": (
            _always(OfKind("painting"))
        ),
    }  # fmt: skip
    return [(DeferredPattern(f"{START}(?:{rule}){END}"), make) for rule, make in rules.items()]


@cache
def removals() -> list[tuple[DeferredPattern, frozenset[Facet]]]:
    """Lists the phrases that lift filters, such as "any year" and 不限时间."""
    nouns = {
        "years?|年份|哪一?年": {Facet.DATES},
        "months?|seasons?|月份|季节": {Facet.TIME_OF_YEAR},
        "dates?|time|时间|日期|什么时候": WHEN,
        "places?|locations?|country|city|地点|地方|位置|城市|哪里|哪儿": {Facet.PLACE},
        "folders?|albums?|文件夹|相册": {Facet.FOLDER},
        "tags?|keywords?|captions?|file ?names?|标签|文件名": {Facet.TEXT},
        "shapes?|orientations?|formats?|(?:aspect )?ratios?|横竖|比例|形状|画幅|版式": {
            Facet.SHAPE
        },
        "sizes?|resolutions?|尺寸|大小|分辨率": {Facet.SIZE},
        "kinds?|types?|类型|种类": {Facet.KIND},
    }
    lift = r"(?:remove|drop|clear|forget(?: about)?|ignore|lose|reset|never ?mind|without|no)"
    indifferent = "(?:(?:it )?(?:doesn't|does not) matter|(?:i )?don't (?:care|mind)|no matter)"
    han_lift = "(?:去掉|取消|清除|清空|去除|移除|不要|不用)"
    rules = {
        rf"(?:from |in |of )?(?:any|all|every|whatever) ?(?:{noun})(?: is fine| will do| works)?"
        rf"(?: ?again)?{STOP}|{lift} (?:the |that )?(?:{noun}) (?:filter|limit|restriction)s?"
        rf"|{lift} (?:the|that) (?:{noun}){STOP}|(?:the )?(?:{noun}) (?:doesn't|does not) matter"
        rf"|(?:{indifferent} (?:about|which|what)|regardless of) (?:the )?(?:{noun})"
        rf"|(?:不限制?|不管|不论|任何|任意|所有|全部)(?:{noun})(?:拍?的)?(?:都行"
        rf"|都可以)?(?=$|[\s,;。、了吧])"
        rf"|(?:{noun})(?:拍?的)?(?:不限|无所谓|随便|都行|都可以|都要|不重要)"
        rf"|{han_lift}(?:{noun})(?:的?(?:筛选|限制|条件|过滤)+|$)"
        rf"|把(?:{noun})的?(?:筛选|限制|条件)*{han_lift}": facets
        for noun, facets in nouns.items()
    } | {
        rf"{_CLAUSE_START}(?:from )?whenever(?: is fine)?{STOP}|{indifferent} when{STOP}": WHEN,
        rf"{indifferent} where{STOP}": {Facet.PLACE},
        rf"(?:{_CLAUSE_START}|from )(?:anywhere|everywhere|wherever)"
        rf"(?: is fine| will do| works)?{STOP}": {Facet.PLACE},
        r"(?:in |search )?(?:the|my) (?:whole|entire) library|整个图库": {Facet.FOLDER},
        rf"{lift} (?:all )?(?:the |my )?filters|(?:remove|clear|drop) (?:the|that) filter"
        rf"|{han_lift}(?:所有|全部)?的?(?:筛选|过滤)(?:条件)?"
        rf"|把?(?:所有|全部)?的?(?:筛选|过滤)(?:条件)?[都全]*{han_lift}": set(Facet),
    }
    return [
        (DeferredPattern(f"{START}(?:{r}){END}"), frozenset(facets)) for r, facets in rules.items()
    ]
