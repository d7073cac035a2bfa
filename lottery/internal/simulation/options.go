package simulation

import (
	"fmt"
	"time"

	"github.com/redrain/redrain/config"
)

const (
	maxPlayers = 10_000_000
	maxPoints  = 1_000_000
	minGap     = 100 * time.Millisecond
	maxGap     = 24 * time.Hour
)

// Options describe the crowd, and the places and codes that it finds.
type Options struct {
	// Players all come to every round.
	Players int
	Seed    uint64
	// Arrival is the time over which they come, evenly, once a round opens.
	Arrival time.Duration
	// DrawEvery is the mean time between two draws of one player.
	DrawEvery time.Duration
	// Points is how many points of each task a player visits in a round, at most.
	Points int
	// Sets counts the points of each set by district.
	Sets map[string]config.SetFacts
	// Codes counts imported codes by prize. A prize that is absent has enough.
	Codes map[string]int64
}

// Check refuses a crowd that makes no sense, whatever the campaign.
func (o Options) Check() error {
	switch {
	case o.Players < 1 || o.Players > maxPlayers:
		return fmt.Errorf("players must be from 1 to %d, not %d", maxPlayers, o.Players)
	case o.Points < 1 || o.Points > maxPoints:
		return fmt.Errorf("points must be from 1 to %d, not %d", maxPoints, o.Points)
	case o.DrawEvery < minGap || o.DrawEvery > maxGap:
		return fmt.Errorf("the time between draws must be from 100ms to 24h, not %s", o.DrawEvery)
	case o.Arrival < 0:
		return fmt.Errorf("the arrival time must be 0s or more, not %s", o.Arrival)
	}
	return nil
}
