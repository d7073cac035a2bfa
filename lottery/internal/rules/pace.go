package rules

import (
	"math/bits"
	"time"

	"github.com/redrain/redrain/config"
)

// release returns the time from which pace and rate let the offer's next unit go.
func (d Draw) release(o offer, round config.Round) time.Time {
	at := latest(o.Stock.nextToken(o.drop.Pace), o.PrizeCounter.nextToken(o.prize.Rate))
	if o.drop.EvenPace {
		at = latest(at, d.evenRelease(o, round))
	}
	return at
}

// evenRelease keeps a pool within 1 + floor(stock × open time so far / open
// time in all): unit n, from 0, is due after n/stock of the open time.
func (d Draw) evenRelease(o offer, round config.Round) time.Time {
	if d.Task.PerRound {
		return round.Start.Add(shareOf(round.End.Sub(round.Start), o.Stock.Issued, o.drop.Stock))
	}
	campaign := d.Revision.Campaign
	due := shareOf(campaign.OpenTime(d.Task, d.Task.End), o.Stock.Issued, o.drop.Stock)
	wait := due - campaign.OpenTime(d.Task, round.Start)
	for wait >= round.End.Sub(round.Start) {
		next, ok := campaign.NextRound(d.Task, round.Start)
		if !ok {
			break
		}
		wait, round = wait-round.End.Sub(round.Start), next
	}
	return round.Start.Add(wait)
}

// shareOf returns whole × part / parts, rounded up, for part < parts.
func shareOf(whole time.Duration, part, parts int64) time.Duration {
	high, low := bits.Mul64(uint64(whole), uint64(part))
	share, rest := bits.Div64(high, low, uint64(parts))
	if rest > 0 {
		share++
	}
	return time.Duration(share)
}

// tokenParts is the milliseconds in an hour: counted in such parts, every rate
// refills a whole number each millisecond, and nothing is lost to rounding.
const tokenParts = 3_600_000

// Bucket is a token bucket. It keeps what is missing, so the zero value is
// full and an edited rate takes effect at once.
type Bucket struct {
	MissingParts int64  `db:"bucket_missing"`
	CountedAt    Millis `db:"bucket_at"`
}

// nextToken returns the time from which the bucket holds a token.
func (b Bucket) nextToken(rate config.Rate) time.Time {
	short := b.missing(rate, b.CountedAt) - (rate.Count-1)*tokenParts
	if rate.Count == 0 || short <= 0 {
		return time.Time{}
	}
	refill := partsPerMilli(rate)
	return (b.CountedAt + Millis((short+refill-1)/refill)).Time()
}

func (b Bucket) take(rate config.Rate, now time.Time) Bucket {
	if rate.Count == 0 {
		return b
	}
	at := max(MillisOf(now), b.CountedAt) // a clock that steps back refills nothing twice
	return Bucket{b.missing(rate, at) + tokenParts, at}
}

func (b Bucket) missing(rate config.Rate, at Millis) int64 {
	elapsedMillis := int64(at - b.CountedAt)
	if elapsedMillis >= rate.Per.Milliseconds() {
		return 0
	}
	return max(0, min(b.MissingParts, rate.Count*tokenParts)-elapsedMillis*partsPerMilli(rate))
}

func partsPerMilli(rate config.Rate) int64 { return rate.Count * int64(time.Hour/rate.Per) }
