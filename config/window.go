package config

import (
	"fmt"
	"strings"
	"time"
)

// Window is a daily round, as readings of the local clock since midnight.
// End is past 24 hours when the round crosses midnight.
type Window struct {
	Start, End time.Duration
}

// String returns the window as a file has it, such as "22:00-02:00".
func (w Window) String() string {
	end := w.End
	if end > day {
		end -= day
	}
	return formatClock(w.Start) + "-" + formatClock(end)
}

func formatClock(d time.Duration) string {
	return fmt.Sprintf("%02d:%02d", d/time.Hour, d%time.Hour/time.Minute)
}

// parseWindow takes equal times as a whole day, which is how "06:00-06:00"
// renews stock and tries each morning.
func parseWindow(text string) (Window, error) {
	from, to, _ := strings.Cut(text, "-")
	start, startOK := parseClock(from)
	end, endOK := parseClock(to)
	switch {
	case !startOK || !endOK:
		return Window{}, fmt.Errorf(`%s is not a round; write two times of day, such as "11:00-12:30"`, quote(text))
	case start == day:
		return Window{}, fmt.Errorf("%s starts at 24:00, which only ends a day; start it at 00:00", quote(text))
	case end <= start:
		end += day
	}
	return Window{Start: start, End: end}, nil
}

func parseClock(text string) (time.Duration, bool) {
	text = strings.TrimSpace(text)
	if text == "24:00" {
		return day, true
	}
	t, err := time.Parse("15:04", text)
	return time.Duration(t.Hour())*time.Hour + time.Duration(t.Minute())*time.Minute, err == nil
}

// on returns the window's occurrence on a date. It is empty when clocks skip it.
func (w Window) on(zone *time.Location, date time.Time) Round {
	start := firstAt(zone, date.Add(w.Start))
	return Round{Key: start.Unix(), Start: start, End: firstAt(zone, date.Add(w.End))}
}

// overlaps also holds each window against the other's next day.
func (w Window) overlaps(other Window) bool {
	return w.Start < other.End && other.Start < w.End || w.Start+day < other.End || other.Start+day < w.End
}
