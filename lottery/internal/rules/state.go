// Package rules decides draws and edits. It is the one place where the rules
// are written: everything here is a pure function of a campaign, what the
// ledger holds, a time and dice. Ledgers store and do not decide.
package rules

import (
	"time"

	"github.com/redrain/redrain/geo"
)

// Millis is a time in milliseconds since 1970, as ledgers keep it. Zero is never.
type Millis int64

// MillisOf converts a time.
func MillisOf(t time.Time) Millis {
	if t.IsZero() {
		return 0
	}
	return Millis(t.UnixMilli())
}

// Time converts back, to UTC.
func (m Millis) Time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m)).UTC()
}

// State is all that a ledger holds about one draw.
type State struct {
	Blocked, Paused, PointPaused bool
	LastSeen                     Sighting
	// TriesUsed counts the player's rolls at this point in this round.
	TriesUsed int64
	// TriesToday counts their rolls in the local day, if the campaign limits those.
	TriesToday int64
	// Code is the point's own, and WrongCodes counts the player's guesses in this [GuessPeriod].
	// Both are needed only where the task takes a code.
	Code       string
	WrongCodes int64
	// Held counts the items that the player holds, in the order of the task's Needs.
	Held []int64
	// WinCount counts the player's wins in the whole campaign.
	WinCount WinCount
	// Drops follows the order of the task's drops.
	Drops []DropState
}

// DropState is all that a ledger holds about one drop, for one player.
type DropState struct {
	Stock        Stock
	PrizeCounter PrizeCounter
	WinCount     WinCount
}

// Sighting is where and when a player last rolled.
type Sighting struct {
	Lat    float64 `db:"lat"`
	Lng    float64 `db:"lng"`
	SeenAt Millis  `db:"seen_at"`
}

func (s Sighting) point() geo.Point { return geo.Point{Lat: s.Lat, Lng: s.Lng} }

// Stock is what one pool has given away.
type Stock struct {
	Issued     int64 `db:"issued"`
	SpentMinor int64 `db:"spent"`
	// Bucket holds the drop's pace.
	Bucket
}

// PrizeCounter is what all pools of one prize share.
type PrizeCounter struct {
	CodesAdded int64 `db:"codes_added"`
	CodesTaken int64 `db:"codes_taken"`
	// Bucket holds the prize's rate.
	Bucket
}

// CodesLeft returns how many imported codes no player has.
func (s PrizeCounter) CodesLeft() int64 { return s.CodesAdded - s.CodesTaken }
