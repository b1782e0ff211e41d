"""The functions that every template has: Go's builtins and Sprig.

Each module has a FunctionTable named FUNCTIONS, and is imported when one of them is first called.
"""

from __future__ import annotations

from functools import cache

from pykustomize.base.lazy import import_module
from pykustomize.go.template.signatures import Function

_NAMES_BY_MODULE = {
    "builtins": "not len index call eq ne lt le gt ge print printf println",
    "escapers": "html js urlquery",
    "strings": """hello trunc substr trim trimAll trimall trimPrefix trimSuffix upper lower repeat
        contains hasPrefix hasSuffix quote squote cat indent nindent replace plural toString
        toStrings split splitn splitList join sortAlpha""",
    "words": """abbrev abbrevboth title untitle nospace initials swapcase snakecase kebabcase
        camelcase wrap wrapWith""",
    "lists": """list tuple append push mustAppend mustPush prepend mustPrepend first mustFirst
        rest mustRest last mustLast initial mustInitial reverse mustReverse uniq mustUniq without
        mustWithout has mustHas slice mustSlice concat chunk mustChunk compact mustCompact""",
    "dicts": """dict get set unset hasKey pluck keys values pick omit dig merge mustMerge
        mergeOverwrite mustMergeOverwrite deepCopy mustDeepCopy""",
    "logic": """default empty coalesce all any ternary fail typeOf typeIs typeIsLike kindOf kindIs
        deepEqual""",
    "numbers": """atoi int int64 float64 toDecimal add add1 sub mul div mod max biggest min maxf
        minf ceil floor round until untilStep seq""",
    "decimals": "addf add1f subf mulf divf",
    "encodings": """b64enc b64dec b32enc b32dec fromJson mustFromJson toJson mustToJson
        toPrettyJson mustToPrettyJson toRawJson mustToRawJson""",
    "regex": """regexMatch mustRegexMatch regexFind mustRegexFind regexFindAll mustRegexFindAll
        regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral
        regexSplit mustRegexSplit regexQuoteMeta""",
    "dates": """now ago date dateInZone date_in_zone dateModify date_modify mustDateModify
        must_date_modify htmlDate htmlDateInZone toDate mustToDate unixEpoch duration
        durationRound""",
    "hashes": "sha1sum sha256sum sha512sum adler32sum",
    "randomness": "randAlpha randAlphaNum randAscii randNumeric randBytes randInt shuffle uuidv4",
    "crypto": """bcrypt htpasswd derivePassword encryptAES decryptAES genPrivateKey buildCustomCert
        genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert
        genSignedCertWithKey""",
    "semver": "semver semverCompare",
    "urls": "urlParse urlJoin getHostByName",
    "paths": "base dir clean ext isAbs osBase osDir osClean osExt osIsAbs",
}

MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}


@cache
def load_function(name: str) -> Function:
    function: Function = import_module(f"{__name__}.{MODULE_OF[name]}").FUNCTIONS[name]
    return function
