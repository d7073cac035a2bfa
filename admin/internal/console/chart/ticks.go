package chart

import (
	"math"
	"strconv"
	"time"
)

const (
	mostLevels  = 4
	mostMoments = 8
	day         = 24 * time.Hour
)

// tick is a label, At percent from the left or from the top.
type tick struct {
	At    float64
	Label string
}

// valueTicks steps by 1, 2 or 5 times a power of ten, and at least by 1.
func valueTicks(most float64) (top float64, ticks []tick) {
	step := 1.0
	for i := 0; step*mostLevels < most; i++ {
		step *= [...]float64{2, 2.5, 2}[i%3]
	}
	top = step * max(1, math.Ceil(most/step))
	for i := range int(math.Round(top/step)) + 1 {
		value := float64(i) * step
		ticks = append(ticks, tick{hundredths(100 - 100*value/top), short(value)})
	}
	return top, ticks
}

func short(value float64) string {
	unit := 0
	for ; value >= 1000 && unit < 4; unit++ {
		value /= 1000
	}
	return plain(value) + [...]string{"", "k", "M", "B", "T"}[unit]
}

func plain(value float64) string { return strconv.FormatFloat(hundredths(value), 'f', -1, 64) }

// timeTicks fall on round times of the zone's own clock. Midnight shows its date.
func (c Chart) timeTicks() (ticks []tick) {
	first, last := c.Times[0].In(c.Zone), c.Times[len(c.Times)-1]
	minutes := int(timeStep(last.Sub(first)).Minutes())
	year, month, date := first.Date()
	skipped := (first.Hour()*60 + first.Minute()) / minutes
	var previous time.Time
	for i := range 2 * mostMoments {
		at := time.Date(year, month, date, 0, (skipped+i)*minutes, 0, 0, c.Zone)
		if at.Before(first) || at.After(last) || !at.After(previous) { // a clock that jumps ahead repeats a time
			continue
		}
		label := at.Format("15:04")
		if label == "00:00" || minutes >= 24*60 {
			label = at.Format("01-02")
		}
		ticks, previous = append(ticks, tick{c.across(at), label}), at
	}
	return ticks
}

func timeStep(span time.Duration) time.Duration {
	for _, minutes := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720} {
		if step := minutes * time.Minute; span < step*mostMoments {
			return step
		}
	}
	return (span/day/mostMoments + 1) * day
}
