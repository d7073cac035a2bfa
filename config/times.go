package config

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/redrain/redrain/config/internal/spelling"
)

const minuteLayout = "2006-01-02 15:04"

// Names in the time zone database are capitalised. This keeps out the files that
// only some hosts have beside them, such as localtime and right/UTC.
var zonePattern = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*)*$`)

var wordStart = regexp.MustCompile(`(^|[/_])[a-z]`)

func parseZone(name string) (*time.Location, error) {
	const advice = "write an IANA name, such as Asia/Shanghai, Europe/Berlin or UTC"
	if strings.EqualFold(name, "Local") {
		return nil, fmt.Errorf("%s would differ from server to server; %s", quote(name), advice)
	}
	folded := strings.ReplaceAll(spelling.Fold(name), " ", "_")
	for _, spelled := range [...]string{name, wordStart.ReplaceAllStringFunc(folded, strings.ToUpper), strings.ToUpper(folded)} {
		if !zonePattern.MatchString(spelled) || spelled != name && !strings.Contains(spelled, "/") && spelled != "UTC" {
			continue
		}
		if zone, err := time.LoadLocation(spelled); err == nil {
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%s is not a time zone; %s", quote(name), advice)
}

func (c *Campaign) parseTime(text string) (time.Time, error) {
	t, err := instantOf(c.Zone, text)
	if isAmbiguous(err) {
		return time.Time{}, err
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("%s is not a time; write a real date with a time from 00:00 to 24:00, such as 2027-02-01 09:30, or RFC 3339", quote(text))
	}
	if t.Year() < firstYear || t.Year() > lastYear {
		return time.Time{}, fmt.Errorf("%s is too far off; write a year from %d to %d", quote(text), firstYear, lastYear)
	}
	return t, nil
}

func instantOf(zone *time.Location, text string) (time.Time, error) {
	moment, err := spelling.Time(text)
	switch {
	case err != nil:
		return time.Time{}, explainSpelling(text, err)
	case moment.Offset != nil:
		return moment.Wall.Add(-*moment.Offset).In(zone), nil
	}
	return firstAt(zone, moment.Wall), nil
}

// formatTime writes the shortest form that reads back as t.
func (c *Campaign) formatTime(t time.Time) string {
	for _, layout := range [...]string{minuteLayout, time.DateTime, time.RFC3339Nano} {
		text := t.In(c.Zone).Format(layout)
		if again, err := instantOf(c.Zone, text); err == nil && again.Equal(t) {
			return text
		}
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func durationFrom(least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, ok := spelling.Duration(text)
		if !ok || d < least || d > maxDuration {
			return 0, fmt.Errorf("%s does not fit; write a duration from %s to %s with the units d, h, m or s, such as 10s, 1h30m or 7d",
				quote(text), formatDuration(least), formatDuration(maxDuration))
		}
		return d, nil
	}
}

func formatDuration(d time.Duration) string {
	text := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}
