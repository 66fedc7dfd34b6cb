package profile

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestShippedProfilesSurviveSaving(t *testing.T) {
	for _, name := range Names() {
		p, err := Open(strings.ToUpper(name))
		if err != nil {
			t.Fatal(err)
		}
		data, _ := p.Encode()
		if again, err := Parse(data); err != nil || !reflect.DeepEqual(again, p) {
			t.Errorf("%s: %v", name, err)
		}
		if p.Measured != (name == "h100" || name == "h200") {
			t.Errorf("%s is marked as %s", name, p.Provenance())
		}
	}
}

func TestBadProfilesNameTheKey(t *testing.T) {
	p, _ := Open("pcie4")
	data, _ := p.Encode()
	for want, change := range map[string][2]string{
		"launch_us: must be":          {"\nlaunch_us = 4.0", "\nlaunch_us = nan"},
		"queue_depth: must be":        {"queue_depth = 1021", ""},
		"upload_rate_beside_download": {"download = 0.9", "download = 0.0"},
		"pinned_upload: sizes":        {"size = 65536", "size = 1"},
		"unknown key":                 {"wake_us", "woke_us"},
		"update SyncScope":            {"format = 1", "format = 2"},
	} {
		if _, err := Parse([]byte(strings.Replace(string(data), change[0], change[1], 1))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := Open("h1000"); err == nil || !strings.Contains(err.Error(), "pcie3") {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestCurve(t *testing.T) {
	curve := Curve{{100, 10}, {300, 20}}
	for size, want := range map[int64]time.Duration{1: 10_000, 200: 15_000, 300: 20_000, 600: 40_000, 1 << 60: 10 * time.Minute} {
		if got := curve.At(size); got != want {
			t.Errorf("At(%d) = %v, want %v", size, got, want)
		}
	}
}

func TestMedianGoesNumberByNumber(t *testing.T) {
	pass := func(launch, copied Micros, depth int) Profile {
		return Profile{Host: Host{Launch: launch, QueueDepth: depth}, Curves: Curves{HostCopy: Curve{{8, copied}}}}
	}
	got := Median([]Profile{pass(9, 1, 20), pass(3, 2, 10), pass(4, 3, 30)})
	if want := pass(4, 2, 20); !reflect.DeepEqual(*got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOneShortPassDoesNotCutACurve(t *testing.T) {
	pass := func(cached ...Point) Profile { return Profile{Cache: Cache{Upload: cached}} }
	got := Median([]Profile{pass(Point{1, 9}), pass(Point{1, 2}, Point{2, 5}), pass(Point{1, 3}, Point{2, 4}, Point{4, 8})})
	if want := (Curve{{1, 3}, {2, 4}}); !reflect.DeepEqual(got.Cache.Upload, want) {
		t.Errorf("got %v", got.Cache.Upload)
	}
}
