package config

import (
	"sort"
	"time"
	_ "time/tzdata" // a host may have no zone files
)

const day = 24 * time.Hour

// firstAt returns the first instant at which the zone's clocks show wall or
// later; wall is a reading of those clocks, held as UTC. A skipped time is thus
// the moment of the jump, and a repeated one its first pass. Unlike time.Date,
// this keeps readings in order, so rounds and days never overlap.
func firstAt(zone *time.Location, wall time.Time) time.Time {
	before, after := offsetAt(zone, wall.Add(-day)), offsetAt(zone, wall.Add(day))
	for _, offset := range [...]time.Duration{before, after} {
		if t := wall.Add(-offset); offsetAt(zone, t) == offset {
			return t.In(zone)
		}
	}
	earliest := wall.Add(-after).Truncate(time.Second)
	seconds := sort.Search(int((after-before)/time.Second)+1, func(s int) bool {
		return offsetAt(zone, earliest.Add(time.Duration(s)*time.Second)) != before
	})
	return earliest.Add(time.Duration(seconds) * time.Second).In(zone)
}

func offsetAt(zone *time.Location, t time.Time) time.Duration {
	_, seconds := t.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}

// wallDate returns the reading of the zone's clocks at the midnight before t.
func wallDate(zone *time.Location, t time.Time) time.Time {
	year, month, date := t.In(zone).Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}

// Day returns the local day that holds t. Start is inside it and end is not.
func (c *Campaign) Day(t time.Time) (start, end time.Time) {
	date := wallDate(c.Zone, t)
	start, end = firstAt(c.Zone, date), firstAt(c.Zone, date.Add(day))
	if !t.Before(end) { // clocks went back across midnight, but a day begins only once
		return end, firstAt(c.Zone, date.Add(2*day))
	}
	return start, end
}
