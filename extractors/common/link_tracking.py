"""Takes out of an address what only counts the click, and leaves an address that works."""

import re
from urllib.parse import unquote

_TRACKING_PARAMETER = re.compile(
    r"""(?:utm_\w+|(?:pk|mtm|hsa|oly|vero)_\w+|(?:g|d|fb|ms|tw|tt|y)clid|msclkid|[gw]braid|gclsrc
    |gad_\w+|srsltid|_g[al]|mc_[ce]id|_hs(?:enc|mi)|__hs\w+|hsCtaTracking|mkt_tok|igsh(?:id)?
    |li_fat_id|_kx|ck_subscriber_id|ml_subscriber\w*|elq(?:Track\w*|CampaignId)|s_cid|sc_cid
    |(?:trk|ref_)(?!=(?-i:[A-Z\d-]{4,})$)  # unless it is the number of a parcel or a bill
    |WT\.\w+|trkEmail|lipi|ref_(?:src|url)|pd_rd_\w+|pf_rd_\w+|_branch_\w+)(?:=|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# Each of these pages only sends the visitor on, to the address in the group.
_PARAMETER = r"\?(?:[^#]*?&)??(?:{})=([^&#]+)"
_WRAPPERS = [
    re.compile(rf"https?://(?:[\w-]+\.)*{page}{_PARAMETER.format(name)}", re.IGNORECASE)
    for page, name in [
        (r"safelinks\.protection\.(?:outlook\.com|office365\.us)/[\w/-]*", "url"),
        (r"teams\.cdn\.office\.net/[\w/-]*safelinks[\w/.-]*", "url"),
        (r"google\.(?:com?\.)?[a-z]{2,3}/url", "q|url"),
        (r"(?:facebook|messenger|instagram)\.com/(?:l\.php)?", "u"),
        (r"youtube\.com/redirect", "q"),
        (r"linkedin\.com/(?:redir/redirect|safety/go)/?", "url"),
        (r"slack-redir\.net/link", "url"),
        (r"duckduckgo\.com/l/", "uddg"),
        (r"linkprotect\.cudasvc\.com/url", "a"),
        (r"trendmicro\.com(?::443)?/wis/clicktime/v1/query", "url"),
        (r"amazon\.[a-z.]{2,6}/gp/[rf]\.html", "U"),
    ]
]
_WRAPPERS.append(re.compile(r"https?://[\w.-]+/C?L0/(https?(?::|%3A)%2F%2F[^/]+)/", re.IGNORECASE))
_PROOFPOINT_2 = re.compile(r"https://urldefense\.(?:proofpoint\.)?com/v2/url\?u=([^&]+)")
_PROOFPOINT_3 = re.compile(r"https://urldefense\.(?:com|us)/v3/__([^*]+?)__;")
_MAX_WRAPPERS = 4


def without_tracking(address: str) -> str:
    for _ in range(_MAX_WRAPPERS):
        if not (inner := _wrapped(address)):
            break
        address = inner
    page, mark, fragment = address.partition("#")
    path, _, query = page.partition("?")
    kept = "&".join(part for part in query.split("&") if not _TRACKING_PARAMETER.match(part))
    fragment = fragment.partition(":~:")[0]  # words for the browser to highlight
    return path + (kept and "?" + kept) + (fragment and mark + fragment)


def _wrapped(address: str) -> str:
    """The address that a redirect holds, or nothing."""
    if found := _PROOFPOINT_3.match(address):
        inner = re.sub(r"^(https?:)/(?!/)", r"\1//", found[1])
    elif found := _PROOFPOINT_2.match(address):
        inner = unquote(found[1].replace("-", "%").replace("_", "/"))
    else:
        inner = next(
            (unquote(found[1]) for each in _WRAPPERS if (found := each.match(address))), ""
        )
    return inner if inner.lower().startswith(("http://", "https://")) else ""
