import time

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import render

TIME = '{{ $t := toDate "2006-01-02 15:04:05Z07" "2024-01-31 13:04:05.678Z" }}'


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('dateInZone "2006-01-02T15:04:05Z07:00" 1700000000 "UTC"', "2023-11-14T22:13:20Z"),
        (
            'dateInZone "Mon Jan _2 3:04PM MST -0700" 1690000000 "America/New_York"',
            "Sat Jul 22 12:26AM EDT -0400",
        ),
        (
            'dateInZone "Monday January 2 002 06 pm" 1700000000 "Asia/Kolkata"',
            "Wednesday November 15 319 23 am",
        ),
        ('dateInZone "Z07 Z0700 -07:00:00" 0 "Asia/Kolkata"', "+05 +0530 +05:30:00"),
        ('dateInZone "15 MST" 0 "No/Where"', "00 UTC"),
        ('dateInZone "15 MST" 0 "../../etc/passwd"', "00 UTC"),
        ('dateInZone "2006 MST" -27601755291 "America/New_York"', "1095 LMT"),
        ('dateInZone "2006 Jan MST" 400000000000 "Europe/Berlin"', "14645 Jun CEST"),
        ('dateInZone "06 2006" -69435890579 "UTC"', "31 -0231"),
        ('dateInZone "%Y Month Janet" 0 "UTC"', "%Y Month Janet"),
        ('htmlDateInZone 86399 "Asia/Tokyo"', "1970-01-02"),
        (
            'toDate "2006-01-02T15:04:05Z07:00" "2024-02-29T01:02:03.45+05:30"',
            "2024-02-29 01:02:03.45 +0530 +0530",
        ),
        ('dateInZone "2006-01-02 15:04 MST" -5000000000 "Europe/Paris"', "1811-07-23 15:16 LMT"),
        ('toDate "2006-01-02" "2023-02-29"', "0001-01-01 00:00:00 +0000 UTC"),
        ('toDate "Jan 2 06 3pm MST" "feb 3 69 12am UTC"', "1969-02-03 00:00:00 +0000 UTC"),
        ('toDate "2006 002 Z07" "2024 060 Z"', "2024-02-29 00:00:00 +0000 UTC"),
        ("$t", "2024-01-31 13:04:05.678 +0000 UTC"),
        ("$t | toJson", '"2024-01-31T13:04:05.678Z"'),
        ("$t | typeOf", "time.Time"),
        ("$t | unixEpoch", "1706706245"),
        ('$t | dateModify "-1.5h"', "2024-01-31 11:34:05.678 +0000 UTC"),
        ('$t | date_modify "1d"', "2024-01-31 13:04:05.678 +0000 UTC"),
        ('$t | mustDateModify "1h1m1s1ms"', "2024-01-31 14:05:06.679 +0000 UTC"),
        ('$t.Format "05.000 05,999999 .0x"', "05.678 05,678 .6x"),
        ("list $t.Year $t.Month $t.Day $t.Weekday $t.YearDay", "[2024 January 31 Wednesday 31]"),
        ("list $t.Hour $t.Minute $t.Second $t.Nanosecond", "[13 4 5 678000000]"),
        (
            "list $t.Unix $t.UnixMilli $t.UnixMicro $t.UnixNano",
            "[1706706245 1706706245678 1706706245678000 1706706245678000000]",
        ),
        ('list (int $t.Month) (printf "%d %s" $t.Month $t.Weekday)', "[1 1 Wednesday]"),
        ("list $t.IsZero $t.Location $t.UTC.Location", "[false UTC UTC]"),
        ("$t.AddDate 0 1 0", "2024-03-02 13:04:05.678 +0000 UTC"),
        ("$t.Truncate 3600000000000", "2024-01-31 13:00:00 +0000 UTC"),
        ("$t.Round 1000000000", "2024-01-31 13:04:06 +0000 UTC"),
        ("($t.AddDate 0 0 2).Sub $t", "48h0m0s"),
        ("(($t.AddDate 0 0 2).Sub $t).Hours", "48"),
        ("($t.Sub ($t.Add 1500)).Abs", "1.5µs"),
        ("list ($t.Before $t) ($t.Equal $t) ($t.After ($t.Add -1))", "[false true true]"),
        ('duration "3725"', "1h2m5s"),
        ("duration (int64 -90)", "-1m30s"),
        ("duration 90", "0s"),
        ('duration "1.5"', "0s"),
        ('durationRound "2h10m"', "2h"),
        ('durationRound "1h"', "60m"),
        ('durationRound "-9000h"', "1y"),
        ('durationRound "800h"', "1mo"),
    ],
)
def test_dates_act_as_in_helm(action, expected):
    assert render(TIME + "{{ " + action + " }}") == expected


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ('mustToDate "2006-01-02" "2023-02-29"', "day or month of the date is out of range"),
        ('mustToDate "15:04" "24:00"', "hour of the date is out of range"),
        ('mustToDate "2006-01" "2023/01"', "expected '-' at character 5"),
        ('mustToDate "2006" "20231"', "expected no more text"),
        ('mustDateModify "1d" now', "invalid duration"),
        ('mustDateModify "9999999h" now', "invalid duration"),
        ("unixEpoch 5", "expected time.Time"),
    ],
)
def test_bad_input_is_an_error(action, cause):
    with pytest.raises(ChartError, match=cause):
        render("{{ " + action + " }}")


def test_the_present(monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 1_700_000_000 * 10**9)
    assert render("{{ now.UTC }}") == "2023-11-14 22:13:20 +0000 UTC"
    assert render("{{ ago 1699996275 }}") == "1h2m5s"
    assert render('{{ now | dateModify "-50h" | durationRound }}') == "2d"
    # A number from a values file is a float64, which Sprig does not take for a time.
    assert render('{{ dateInZone "2006" . "UTC" }}', 0.0) == "2023"


@pytest.fixture
def in_new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the local zone cannot be set here")
@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('date "15:04 MST" 1690000000', "00:26 EDT"),
        ("htmlDate 1700010000", "2023-11-14"),
        ('toDate "2006-01-02 15:04" "2024-03-10 02:30"', "2024-03-10 01:30:00 -0500 EST"),
        ('toDate "2006-01-02 15:04" "2024-11-03 01:30"', "2024-11-03 01:30:00 -0400 EDT"),
        ('toDate "2006-01 -07" "2024-07 -04"', "2024-07-01 00:00:00 -0400 EDT"),
        ('toDate "2006-01 MST" "2024-07 EST"', "2024-07-01 01:00:00 -0400 EDT"),
    ],
)
def test_the_local_zone(in_new_york, action, expected):
    assert render("{{ " + action + " }}") == expected
