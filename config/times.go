package config

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

const minuteLayout = "2006-01-02 15:04"

// Names in the time zone database are capitalised. This keeps out the files that
// only some hosts have beside them, such as localtime and right/UTC.
var zonePattern = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*)*$`)

func parseZone(name string) (*time.Location, error) {
	const advice = "write an IANA name, such as Asia/Shanghai, Europe/Berlin or UTC"
	if strings.EqualFold(name, "Local") {
		return nil, fmt.Errorf("%s would differ from server to server; %s", quote(name), advice)
	}
	if zonePattern.MatchString(name) {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%s is not a time zone; %s", quote(name), advice)
}

func (c *Campaign) parseTime(text string) (time.Time, error) {
	t, ok := instantOf(c.Zone, text)
	if !ok {
		return time.Time{}, fmt.Errorf("%s is not a time; write a real date with a time from 00:00 to 23:59, such as 2027-02-01 09:30, or RFC 3339", quote(text))
	}
	if t.Year() < firstYear || t.Year() > lastYear {
		return time.Time{}, fmt.Errorf("%s is too far off; write a year from %d to %d", quote(text), firstYear, lastYear)
	}
	return t, nil
}

func instantOf(zone *time.Location, text string) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(text), "T", " ", 1)
	for _, layout := range [...]string{minuteLayout, time.DateTime, time.DateOnly} {
		if wall, err := time.Parse(layout, text); err == nil {
			return firstAt(zone, wall), true
		}
	}
	for _, layout := range [...]string{time.DateTime + "Z07:00", minuteLayout + "Z07:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.In(zone), true
		}
	}
	return time.Time{}, false
}

// formatTime writes the shortest form that reads back as t.
func (c *Campaign) formatTime(t time.Time) string {
	for _, layout := range [...]string{minuteLayout, time.DateTime, time.RFC3339Nano} {
		text := t.In(c.Zone).Format(layout)
		if again, ok := instantOf(c.Zone, text); ok && again.Equal(t) {
			return text
		}
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func durationFrom(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(text)
		if err != nil || d < least || d > maxDuration {
			return 0, fmt.Errorf("%s does not fit; write a duration from %s to %s with the units h, m or s, such as 10s or 1h30m (a week is 168h)",
				quote(text), formatDuration(least), formatDuration(maxDuration))
		}
		return d, nil
	}
}

func formatDuration(d time.Duration) string {
	text := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}
