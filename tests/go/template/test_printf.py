"""`printf`, with Go's verbs, flags and complaints. Results and refusals are those of Helm 4.2.0."""

import pytest

from tests.go.template.support import evaluate


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('printf "%s-%d-%v%%" "a" 1 .three', "a-1-3%"),
        ('printf "%5s|%-5s|%.1s|%05s" "é" "é" "éa" "a"', "    é|é    |é|0000a"),
        ('printf "%q %+q %#q %#q" "é\\n" "é" "a" "`"', '"é\\n" "\\u00e9" `a` "`"'),
        ('printf "%x|% X|%#x" "ab" "ab" "ab"', "6162|61 62|0x6162"),
        ('printf "%+d % d %05d %-4d|%.3d|%3.0d|" 1 1 -42 7 7 0', "+1  1 -0042 7   |007|   |"),
        ('printf "%b %o %#o %O %x %#X %#b" 5 8 8 8 -255 255 2', "101 10 010 0o10 -ff 0XFF 0b10"),
        ('printf "%c %q %U %#U %c" 233 233 233 233 -1', "é 'é' U+00E9 U+00E9 'é' �"),
        (
            'printf "%f %.2f %8.3f %-6.1f|%+08.2f" 1.5 2.675 1.5 1.5 1.5',
            "1.500000 2.67    1.500 1.5   |+0001.50",
        ),
        (
            'printf "%e %E %g %G %.3g %#g" 1.5 1.5 1e6 1e-7 1234.5 1.0',
            "1.500000e+00 1.500000E+00 1e+06 1E-07 1.23e+03 1.00000",
        ),
        ('printf "%x %.1X %b" 1.5 1.99 1.0', "0x1.8p+00 0X1.0P+01 4503599627370496p-52"),
        ('printf "%.0f %v %d" .million .million (int .million)', "1000000 1e+06 1000000"),
        ('printf "%f %5v %+v" (float64 "inf") (float64 "nan") 1.5', "+Inf   NaN 1.5"),
        ('printf "%.1f" 1+2i', "(1.0+2.0i)"),
        (
            'printf "%t %5v %T %T %T" true false .three .names nil',
            "true false float64 []interface {} <nil>",
        ),
        ('printf "%v %q" .names .names', '[b a b] ["b" "a" "b"]'),
        (
            'printf "%#v" (list 1 "a" nil (dict "k" 1.0))',
            '[]interface {}{1, "a", interface {}(nil), map[string]interface {}{"k":1}}',
        ),
        ('printf "%#v %#v" (splitList "," "a") (concat)', '[]string{"a"} []interface {}(nil)'),
        ('printf "%02d" (until 2)', "[00 01]"),
        ('printf "%[2]d %[1]d %d" 1 2', "2 1 2"),
        ('printf "%*d|%*d|%.*f" 3 1 -3 1 1 1.25', "  1|1  |1.2"),
    ],
)
def test_verbs(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('printf "%d" .three', "%!d(float64=3)"),
        ('printf "%s" 1', "%!s(int=1)"),
        ('printf "%s %v" .missing nil', "%!s(<nil>) <nil>"),
        ('printf "%s" .mixed', "[%!s(float64=1) a <nil> [%!s(float64=2)] map[k:v]]"),
        ('printf "%d" .map.inner', "map[%!d(string=c):%!d(string=d)]"),
        ('printf "%s %s" "a"', "a %!s(MISSING)"),
        ('printf "%s" "a" 1 nil', "a%!(EXTRA int=1, <nil>)"),
        ('printf "%z %!" 1 2', "%!z(int=1) %!!(int=2)"),
        ('printf "a%"', "a%!(NOVERB)"),
        ('printf "%[3]d %[x]d" 1', "%!d(BADINDEX) %!d(BADINDEX)"),
        ('printf "%[2]d %d" 1 2 3 4', "2 3"),
        ('printf "%[1]2.0[2]c" 1 2', "%!c(BADINDEX)"),
        ('printf "%*d %.*d" "a" 1 "b" 2', "%!(BADWIDTH)1 %!(BADPREC)2"),
        ('printf "%#w" "a"', '%!w(string="a")'),
        ('printf "%99999999999d" 1', "%!(NOVERB)%!(EXTRA int=1)"),
    ],
)
def test_complaints(action, expected):
    assert evaluate(action) == expected
