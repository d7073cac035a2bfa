package tables

import (
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// On SQLite the tables of this file are views of player_rows (migration 8), which take
// inserts and deletes but no updates. A player's awards are found through their draws,
// and so need no index of their own.

// Player is what holds for a player across campaigns.
type Player struct {
	Player    string       `db:"player,key"`
	BlockedAt rules.Millis `db:"blocked_at"`
	rules.Sighting
}

// DrawKey names a Draw.
type DrawKey struct {
	Player string `db:"player,key"`
	Key    string `db:"draw_key,key"`
}

// Draw is the answer to one key.
type Draw struct {
	DrawKey
	ID       string `db:"id"`
	Campaign string `db:"campaign"`
	Task     string `db:"task"`
	POI      string `db:"poi"`
	Round    int64  `db:"round"`
	Won      bool   `db:"won"`
}

// TryKey names a Try.
type TryKey struct {
	Player   string `db:"player,key"`
	Campaign string `db:"campaign,key"`
	Round    int64  `db:"round,key"`
	Task     string `db:"task,key"`
	POI      string `db:"poi,key"`
}

// Try counts a player's rolls at one point in one round.
type Try struct {
	TryKey
	Used int64 `db:"used"`
}

// WinCountKey names a WinCount. An empty Prize stands for the whole campaign.
type WinCountKey struct {
	Player   string `db:"player,key"`
	Campaign string `db:"campaign,key"`
	Prize    string `db:"prize,key"`
}

// WinCount counts a player's wins.
type WinCount struct {
	WinCountKey
	Kind config.Kind `db:"kind"`
	rules.WinCount
}
