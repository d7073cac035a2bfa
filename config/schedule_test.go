package config_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/redrain/redrain/config"
)

func scheduled(t failer, zone, start, end, rounds string, more ...string) *config.Campaign {
	t.Helper()
	return parse(t, edited(t, append([]string{"Asia/Shanghai", zone, "2027-02-01 00:00", start, "2027-02-04 00:00", end,
		`"11:00-12:00", "19:00-21:00"`, rounds}, more...)...))
}

func spans(rounds []config.Round) (texts []string) {
	for _, round := range rounds {
		texts = append(texts, round.Start.Format("02 15:04-07 ")+round.End.Sub(round.Start).String())
	}
	return texts
}

func TestRoundsOverClockChanges(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		zone, start, end, rounds string
		want                     []string
	}{
		{"Asia/Shanghai", "2027-02-02", "2027-02-03", "22:00-02:00", []string{"02 00:00+08 2h0m0s", "02 22:00+08 2h0m0s"}},
		{"Asia/Shanghai", "2027-02-02", "2027-02-04", "00:00-24:00", []string{"02 00:00+08 24h0m0s", "03 00:00+08 24h0m0s"}},
		{"Europe/Berlin", "2027-03-28", "2027-03-29", "01:00-02:10, 02:10-02:40, 02:40-04:00", []string{"28 01:00+01 1h0m0s", "28 03:00+02 1h0m0s"}},
		{"Europe/Berlin", "2027-10-31", "2027-11-01", "02:00-02:30, 02:30-03:00", []string{"31 02:00+02 30m0s", "31 02:30+02 1h30m0s"}},
		{"America/Sao_Paulo", "2018-11-04", "2018-11-05", "00:00-02:00", []string{"04 01:00-02 1h0m0s"}},
		{"Pacific/Apia", "2011-12-29", "2012-01-01", "10:00-11:00", []string{"29 10:00-10 1h0m0s", "31 10:00+14 1h0m0s"}},
	} {
		same(t, test.want, spans(scheduled(t, test.zone, test.start, test.end, test.rounds).RoundsOf(nil)))
	}
}

func TestDay(t *testing.T) {
	t.Parallel()
	for _, test := range [][4]string{
		{"Asia/Shanghai", "2027-02-01T15:59:59Z", "2027-01-31T16:00:00Z", "2027-02-01T16:00:00Z"},
		{"Asia/Shanghai", "2027-02-01T16:00:00Z", "2027-02-01T16:00:00Z", "2027-02-02T16:00:00Z"},
		{"America/Sao_Paulo", "2018-11-04T12:00:00Z", "2018-11-04T01:00:00-02:00", "2018-11-05T00:00:00-02:00"},
		{"America/Havana", "2023-11-05T00:30:00-05:00", "2023-11-05T00:00:00-04:00", "2023-11-06T00:00:00-05:00"},
		{"America/St_Johns", "2010-11-06T23:30:00-03:30", "2010-11-07T00:00:00-02:30", "2010-11-08T00:00:00-03:30"},
	} {
		start, end := parse(t, edited(t, "Asia/Shanghai", test[0])).Day(at(t, test[1]))
		same(t, []time.Time{at(t, test[2]), at(t, test[3])}, []time.Time{start, end})
	}
}

func TestRoundKeys(t *testing.T) {
	t.Parallel()
	key, now := at(t, "2027-02-01T22:00:00Z").Unix(), at(t, "2027-02-02T01:30:00Z")
	for _, start := range []string{"2027-02-01", "2027-02-02", "2027-02-02 01:00"} {
		c := scheduled(t, "UTC", start, "2027-02-03", "22:00-02:00")
		round, _ := c.RoundAt(now)
		same(t, key, round.Key)
		same(t, []bool{true, true, false, false}, []bool{c.StartsRound(key), c.StartsRound(key + 400*86400), c.StartsRound(key + 60), c.StartsRound(0)})
	}
	c := scheduled(t, "UTC", "2027-02-01", "2027-02-03", "")
	same(t, []config.Round{{Start: c.Start, End: c.End}}, c.RoundsOf(nil))
	same(t, []bool{true, false}, []bool{c.StartsRound(0), c.StartsRound(key)})
}

// The oracle walks the clock in steps, and keeps the latest reading so far.
func TestScheduleAgreesWithWalkingTheClock(t *testing.T) {
	t.Parallel()
	const step = 30 * time.Minute
	rapid.Check(t, func(t *rapid.T) {
		change := rapid.SampledFrom([][2]string{
			{"Europe/Berlin", "2027-03-27"}, {"Europe/Berlin", "2040-10-27"}, {"America/Havana", "2023-11-04"}, {"America/Nuuk", "2025-03-28"},
			{"America/Sao_Paulo", "2018-11-03"}, {"America/Sao_Paulo", "2019-02-15"}, {"Australia/Lord_Howe", "2027-04-02"},
		}).Draw(t, "change")
		first := at(t, change[1]+"T00:00:00Z")
		steps := func(least, most int) time.Time {
			return first.Add(step * time.Duration(rapid.IntRange(least, most).Draw(t, "steps")))
		}
		stamp := func(least, most int) string { return steps(least, most).Format(time.RFC3339) }
		c := scheduled(t, change[0], stamp(0, 20), stamp(140, 160), steps(0, 47).Format("15:04-")+steps(0, 47).Format("15:04"),
			"tries: 1", "start: "+stamp(0, 40)+"\n    end: "+stamp(140, 160))
		task, window, rounds := &c.Tasks[0], c.Rounds[0], c.RoundsOf(&c.Tasks[0])
		var reading time.Time
		var elapsed time.Duration
		for now := first.Add(-4 * step); now.Before(first.Add(170 * step)); now = now.Add(step) {
			_, offset := now.In(c.Zone).Zone()
			if wall := now.Add(time.Duration(offset) * time.Second); wall.After(reading) {
				reading = wall
			}
			clock := reading.Sub(reading.Truncate(24 * time.Hour))
			want := (clock >= window.Start && clock < window.End || clock+24*time.Hour < window.End) &&
				!now.Before(c.Start) && now.Before(c.End) && !now.Before(task.Start) && now.Before(task.End)
			round, open := c.OpenRound(task, now)
			if open != want || open && !c.StartsRound(round.Key) || c.OpenTime(task, now) != elapsed {
				t.Fatalf("at %v: open %v in %+v for %v, want %v for %v", now, open, round, c.OpenTime(task, now), want, elapsed)
			}
			for len(rounds) > 0 && !rounds[0].Start.After(now) {
				same(t, rounds[0], round)
				rounds = rounds[1:]
			}
			if next, ok := c.NextRound(task, now); ok != (len(rounds) > 0) || ok && next != rounds[0] {
				t.Fatalf("after %v: got %+v, want the first of %+v", now, next, rounds)
			}
			if open {
				elapsed += step
			}
		}
	})
}

func TestScheduleDoesNotAllocate(t *testing.T) {
	c, now := parse(t, small), at(t, "2027-02-02T11:30:00+08:00")
	same(t, 0, testing.AllocsPerRun(10, func() {
		c.RoundAt(now)
		c.OpenRound(&c.Tasks[0], now)
		c.NextRound(&c.Tasks[0], now)
		c.OpenTime(&c.Tasks[0], now)
		c.Day(now)
	}))
}

func BenchmarkRoundAt(b *testing.B) {
	c, now := parse(b, small), at(b, "2027-02-02T11:30:00+08:00")
	for b.Loop() {
		c.RoundAt(now)
	}
}
