package chart

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestTimesAreLabelledByTheZonesClock(t *testing.T) {
	for _, c := range []struct {
		zone, from string
		span       time.Duration
		want       string
	}{
		{"Asia/Shanghai", "2027-02-01T15:31:00Z", time.Hour, "23:40 23:50 02-02 00:10 00:20 00:30"},
		{"Asia/Kathmandu", "2027-02-01T00:00:00Z", 4 * time.Hour, "06:00 07:00 08:00 09:00"},
		{"Europe/Berlin", "2027-03-27T23:00:00Z", 4 * time.Hour, "03-28 01:00 03:00 04:00 05:00"},
		{"UTC", "2027-02-01T00:00:00Z", 10 * day, "02-01 02-03 02-05 02-07 02-09 02-11"},
		{"UTC", "2027-02-01T09:30:00Z", 0, "09:30"},
	} {
		zone, zoneErr := time.LoadLocation(c.zone)
		from, err := time.Parse(time.RFC3339, c.from)
		if err != nil || zoneErr != nil {
			t.Fatal(err, zoneErr)
		}
		if got := labels(Chart{Zone: zone, Times: []time.Time{from, from.Add(c.span)}}.timeTicks()); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestValuesAreLabelledRoundly(t *testing.T) {
	for most, want := range map[float64]string{0: "0 1", 3: "0 1 2 3", 9: "0 5 10", 1400: "0 500 1k 1.5k", 7e6: "0 2M 4M 6M 8M"} {
		if _, ticks := valueTicks(most); labels(ticks) != want {
			t.Errorf("%v: got %s, want %s", most, labels(ticks), want)
		}
	}
}

func labels(ticks []tick) (text string) {
	for _, t := range ticks {
		text += " " + t.Label
	}
	return strings.TrimSpace(text)
}

func TestNamesStayTextAndBadValuesAreRefused(t *testing.T) {
	c := Chart{Zone: time.UTC, Times: []time.Time{time.Unix(0, 0), time.Unix(60, 0)}, Series: []Series{{Name: "<script>", Values: []float64{1, 4}}}}
	html, err := c.HTML()
	if text := string(html); err != nil || !strings.Contains(text, `d="M0 75L100 0H100"`) || strings.Contains(text, "<script") || strings.Contains(text, "style") {
		t.Errorf("got %s, %v", html, err)
	}
	for _, values := range [][]float64{{1}, {1, -1}, {1, math.NaN()}, {1, math.Inf(1)}} {
		c.Series[0].Values = values
		if _, err := c.HTML(); err == nil {
			t.Errorf("%v was drawn", values)
		}
	}
}
