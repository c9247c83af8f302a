"""The small words that shape a request, in both languages."""

from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    """The part that a word plays in a request."""

    MOOD = auto()
    SUBJECT = auto()
    COLOUR = auto()
    UNKNOWN = auto()
    DEGREE = auto()
    TRAILING = auto()
    """A degree that follows its word: 开心死了, 暗一点."""
    NEGATOR = auto()
    EXCLUDER = auto()
    LIKING = auto()
    """Filler, but it turns a negator into an excluder: "don't like", 不喜欢."""
    CHANGE = auto()
    """It announces a change to the last search: "make it", 换成."""
    CONTRAST = auto()
    AND = auto()
    OR = auto()
    LINK = auto()
    """It can stand inside a subject: "cat on a sofa", 夜晚的海边."""
    FILLER = auto()
    STOP = auto()


MODIFIERS = (Role.DEGREE, Role.NEGATOR, Role.EXCLUDER)


@dataclass(frozen=True)
class Marker:
    """A grammar word's role and its effect on a weight."""

    role: Role
    amount: float = 1.0
    compares: bool = False
    excess: bool = False
    reverses: bool = False
    """It asks for a word's opposite."""
    swaps: bool = False
    """It puts a word in the place of another."""


SLIGHTLY, FAIRLY, QUITE, VERY, EXTREMELY = 0.6, 0.85, 1.15, 1.4, 1.7
LESS = -0.5
MORE = Marker(Role.DEGREE, 1.2, compares=True)
LESSER = Marker(Role.DEGREE, LESS)
"""Before the losing side of a comparison."""
SWAPS = Marker(Role.CHANGE, swaps=True)
_DEGREE, _TRAILING = Role.DEGREE, Role.TRAILING
# Amounts, which may also follow their word: 少一点人, 人少一点.
_MORE_OF = "更多 多点 多一点 多一些 多些"
_LESS_OF = "少点 少一点 少一些 少些 不多 太多 不要太多 别太多 不能太多"

# Words are split at spaces; an underscore stands for a space inside a phrase.
_WORDS = {
    Marker(_DEGREE, SLIGHTLY): """
        有点 有点儿 有一点 有一点点 有点点 有些 有一些 一点点 一丝 一丝丝 些许 少许 稍 稍微 稍稍
        稍许 稍显 略 略微 略带 略显 略有 微微 淡淡 带点 带一点 几分 有几分 多少有点 有点小
        slightly a_bit a_little a_little_bit a_bit_of a_touch a_touch_of a_hint_of a_tad bit lowkey
        mildly faintly vaguely subtly somewhat kind_of kinda sort_of sorta a_tiny_bit a_wee_bit
        有点儿小""",
    Marker(_DEGREE, FAIRLY): """
        比较 较 较为 还算 算是 偏 可能 也许 或许 大概 似乎 好像 应该 本来 原本
        fairly rather moderately relatively almost maybe perhaps probably possibly
        mostly mainly preferably ideally""",
    Marker(_DEGREE, QUITE): """
        挺 蛮 怪 颇 颇为 相当 够 一定 肯定 的确 确实 quite pretty definitely exactly""",
    Marker(_DEGREE, VERY): """
        很 好 真 真的 真是 非常 十分 特别 特 格外 分外 尤其 尤为 实在 多么 那么 这么 如此 超 巨 贼
        深深 充满 满满 越来越 越 越发 愈 愈发 愈加 说不出的
        very really so such truly super deeply highly especially particularly intensely
        seriously genuinely downright hella mega ever_so""",
    Marker(_DEGREE, EXTREMELY): """
        极 极其 极度 极为 极致 极端 最 最为 无比 万分 异常 超级 完全 绝对 彻底 根本 压根 丝毫
        一点也 一点都 一点儿也 一点儿都 半点也 超级无敌
        extremely incredibly utterly absolutely totally completely terribly awfully insanely
        unbelievably exceptionally ultra most entirely""",
    Marker(_DEGREE, EXTREMELY, excess=True): "太 过于 过分 太过 too overly excessively",
    Marker(_DEGREE, VERY, compares=True): "much far way a_lot lots even",
    MORE: f"更 更加 更为 再 还要 {_MORE_OF} more",
    Marker(_DEGREE, LESS, compares=True): f"""
        {_LESS_OF} 减少 less fewer too_many not_many not_too_many not_so_many""",
    LESSER: "与其说 与其说是 比起 多于 多过 大于 胜过 胜于",
    Marker(Role.NEGATOR, reverses=True): "opposite_of opposite_to antithesis_of reverse_of",
    Marker(_TRAILING, -1.0, reverses=True): "的反面 的反义词 的对立面 相反 完全相反 正好相反",
    Marker(_TRAILING, EXTREMELY): """
        死了 极了 透了 坏了 爆了 透顶 至极 之极 到爆 到极点 到不行 得很 得要命 得要死 得不得了
        得不行 不已 十足 爆棚 拉满 到爆炸 到飞起 at_all as_hell af""",
    Marker(_TRAILING, 1.0, compares=True): "一点 一点儿 一些 点 点儿 些 得多 多了",
    Marker(_TRAILING, -1.0): "不起来 不了 以外 除外",
    Marker(Role.NEGATOR): """
        不 不是 并不 并非 并不是 没 未 不会 不能 不算 不够 不再 从不 算不上 谈不上
        not never neither non isn't isnt aren't arent wasn't weren't don't dont doesn't doesnt
        didn't can't cannot won't shouldn't ain't no_longer""",
    Marker(Role.NEGATOR, SLIGHTLY): """
        不大 不怎么 不咋 不甚 不至于 不见得 hardly barely scarcely not_necessarily""",
    Marker(Role.NEGATOR, EXTREMELY): """
        毫不 绝不 决不 not_at_all not_in_the_least not_a_bit far_from anything_but not_remotely
        not_even_remotely""",
    Marker(Role.EXCLUDER): """
        不要 别 没有 无 毫无 不带 不含 不想 不想要 不需要 不用 去掉 去除 除了 排除 避免
        不要有 不能有 别有 别要 不必 不希望 而非 缺乏 缺少 远离 拒绝 缓解 减轻 我讨厌
        no without nothing none except excluding exclude avoid remove minus free_of other_than
        instead_of rather_than as_opposed_to apart_from aside_from stay_away_from avoiding
        away_from get_rid_of skip lacking lack_of devoid_of i_hate i_dislike
        steer_clear_of stay_clear_of steer_away_from keep_away_from hates dislikes loathes""",
    Marker(Role.LIKING): """
        喜欢 想要 想看 想 要 需要 want wanna like need i_love i_prefer loves adores prefers""",
    Marker(Role.CHANGE): """
        变得 加上 加点 加一点 再加 make_it make_them make_this add""",
    SWAPS: "换成 改成 变成 换为 改为 改用 换用 instead change_to change_it_to switch_to",
    Marker(Role.CONTRAST): """
        但 但是 可是 不过 却 然而 而是 只是 不如说 不如说是 倒不如 倒不如说
        but yet though although however""",
    Marker(Role.AND): """
        和 与 跟 及 以及 又 且 而 而且 并且 还 也 还有 既 不仅 不但 不只 不光 不仅仅 、
        and & + plus also both not_only not_just but_also as_well_as""",
    Marker(Role.OR): "或 或者 还是 or nor /",
    Marker(Role.LINK): """
        的 之 在 里 中 上 下 前 后 边 内 外 间 里面 上面 下面 旁 旁边
        a an the of in on at by with under over above near beside behind inside through across
        into from among against during along""",
    Marker(Role.FILLER): """
        我 我们 你 您 他 她 它 请 请问 麻烦你 帮 帮我 帮忙 给 给我 替我 找 找找 找到 寻找 查找 搜
        搜索 搜搜 看 看看 来 发 推荐 显示 一下 张 一张 几张 两张 三张 一幅 几幅 一个 几个 个 一组
        一种 一只 一片 一座 一条 一朵 那种 这种 这样 那样 这个 那个 这些 那些 这张 那张 这 那 什么
        图 图片 照片 图像 相片 美图 配图 壁纸 背景 背景图 素材 画面 场景 东西 作品 感觉 感 感到 觉得
        氛围 气氛 风格 色调 调 系 色系 颜色 配色 色彩 心情 情绪 意境 样子 时候 看起来 看上去 显得
        让人 令人 使人 给人 让我 有 有没有 是 是不是 能 能不能 可以 可不可以 会 就 都 得 地 着 了 过
        吗 呢 吧 啊 呀 哦 嘛 啦 哈 嗯 呗 哇 像 类似 一样 似的 般 关于 适合 带 带有 带着 比 虽然 虽
        主义 今天 现在 最近 你好 您好 谢谢 好的 好吗 一起 把 被 对 为 用 做 当 因为 所以 如果 已经
        只要 只看 只找 越好 就挺好 就很好 the_better leaves_for
        i i'm im i'd i've i'll me my we us our you your he she his her they them their it it's its
        this that that's these those there here is are am was were be been being do does did have
        has had can could would will should may might please pls plz show find give get send
        search see look looks looking fetch bring got let let's make makes to for as about some
        any something anything someone somewhere thing things stuff one ones few several all
        just only what which who where when how why if than then picture pictures pic pics photo
        photos photograph photographs image images shot shots wallpaper wallpapers background
        backgrounds scene scenes mood moods vibe vibes feel feels feeling feelings felt atmosphere
        style tone tones color colors colour colours colored coloured palette palettes hue hues
        shade_of shades_of sense_of full_of lots_of a_lot_of a_couple_of type_of kinds_of seem
        seems similar same today now hi hello hey ok okay yes um hmm oh thanks thank_you help
        would_like i'd_like enough ish out up because while everything being looking_for
        searching_for search_for can't_stop cant_stop use using
        mood_board mood_boards moodboard moodboards reference references inspo inspiration_for
        ideas_for lock_screen lockscreen home_screen profile_picture profile_pic pfp hero_image
        client ppt powerpoint 情绪板 参考 参考图 灵感图 甲方 客户 头像 锁屏 屏保 朋友圈 公众号
        小红书 用作 用于 用来 用在 作为 随便 拿着 心里 整体 电脑桌面 公众号封面
        啥 到 看到 出现 包含 含有 尽量 都行 最好是 最好有 最好能 有种 must actually basically
        contain contains containing include includes including showing depicting evoke evokes
        evoking convey conveys conveying gives reminds_me_of 差不多 就行 送给 发给 写给 献给
        don't_be_afraid_of don't_mind don't_hold_back_on can't_get_enough_of
        i'm_building i_am_building making designing creating working_on putting_together""",
}
MARKERS = {
    word.replace("_", " "): marker for marker, words in _WORDS.items() for word in words.split()
}

# Moods that describe the thing itself when they stand right before one: "old man", 热咖啡.
_ATTRIBUTES = """
    old young new small big tiny huge giant tall wide narrow low deep open flat wet dry frozen
    burning broken wild hot dead fast stray bare raw ripe flowing floating steaming blooming
    rural tropical rocky steep 热 冷 软"""
ATTRIBUTES = frozenset(_ATTRIBUTES.split())
AMOUNTS = frozenset(f"{_MORE_OF} {_LESS_OF}".split())
# Before a colour in a follow-up, these add it to the earlier colours.
ADDING = frozenset({"add", "with", "some", "加上", "加点", "加一点", "再加", "加"})
# In a follow-up these are about temperature: "cooler", 凉一点.
COOL = {"cool": "cold", "凉": "冷", "凉爽": "冷", "清凉": "冷"}
# After 太 these are praise; any other word is a complaint.
PRAISE = frozenset({"美", "美丽", "漂亮", "好", "好看", "棒", "酷", "可爱", "萌", "喜欢", "开心"})
# They say that a feeling is lacking, where the other excluders ask to leave it out.
LACKING = frozenset({"没有", "无", "毫无", "缺乏", "缺少"})
# Degree words that are moods unless a mood follows: "pretty sad", "pretty flowers".
ALSO_MOODS = frozenset({"pretty", "好"})
# Grammar beside another word, but a word in its own right when it has none to work on.
ALSO_WORDS = frozenset({"缺乏", "缺少", "远离", "拒绝", "缓解", "减轻", "十足", "相反", "lacking"})
# Filler that names a thing when it is the whole text.
ALSO_THINGS = frozenset({"shot", "shots", "palette", "palettes"})
# What a picture may be wanted for.
_MEDIA = """
    phone iphone ipad laptop computer desktop screen website site homepage page landing app blog
    slide slides deck presentation report newsletter podcast playlist album cover banner header
    thumbnail avatar instagram post invitation card flyer brochure brand branding campaign project
    design startup company business poster packaging logo 海报 包装
    手机 电脑 桌面 屏幕 网站 网页 首页 幻灯片 课件 汇报 文章 推文
    视频 播客 歌单 专辑 封面 请柬 贺卡 名片 品牌 项目 方案 设计 公司"""
MEDIA = frozenset(_MEDIA.split())
