package config

import (
	"fmt"
	"time"

	"github.com/redrain/redrain/config/internal/spelling"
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
	start, end, ok := spelling.ClockRange(text)
	switch {
	case ok && (start%time.Minute != 0 || end%time.Minute != 0):
		return Window{}, fmt.Errorf(`%s has seconds; write whole minutes, such as "18:00-24:00" for a round that lasts through 23:59:59`, quote(text))
	case !ok:
		return Window{}, fmt.Errorf(`%s is not a round; write two times of day, such as "11:00-12:30"`, quote(text))
	case start == day:
		return Window{}, fmt.Errorf("%s starts at 24:00, which only ends a day; start it at 00:00", quote(text))
	case end <= start:
		end += day
	}
	return Window{Start: start, End: end}, nil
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
