package lottery

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const recentMisses = 20

// PlayerRecord is what the ledger knows of a player, besides their awards.
type PlayerRecord struct {
	BlockedSince time.Time  `json:"blocked_since,omitzero" doc:"Absent unless the player is blocked."`
	LastDrawAt   time.Time  `json:"last_draw_at,omitzero" doc:"Absent if the player has never drawn."`
	Counts       []WinCount `json:"counts"`
	Misses       []Miss     `json:"misses" doc:"The last 20, newest first. A refused draw leaves no trace."`
}

// WinCount holds a player's wins against their limits. For an item, Wins is its stack.
type WinCount struct {
	Campaign    string      `json:"campaign"`
	Prize       string      `json:"prize,omitempty" doc:"Absent for the campaign as a whole."`
	Name        string      `json:"name"`
	Kind        config.Kind `json:"kind,omitempty"`
	Wins        int64       `json:"wins"`
	WinsToday   int64       `json:"wins_today"`
	Limit       int64       `json:"limit,omitempty"`
	LimitPerDay int64       `json:"limit_per_day,omitempty"`
	Closed      string      `json:"closed,omitempty" doc:"limit_reached or cooling_down, if the player cannot win this now."`
	OpensAt     time.Time   `json:"opens_at,omitzero"`
}

// Miss is a draw that won nothing.
type Miss struct {
	At       time.Time `json:"at"`
	Campaign string    `json:"campaign"`
	Task     string    `json:"task"`
	POI      string    `json:"poi"`
}

// Player reads a player's record from one snapshot. That of a stranger is empty.
func (l *Ledger) Player(ctx context.Context, player string) (record PlayerRecord, err error) {
	err = l.db.Read(ctx, func(tx *sqldb.Tx) error {
		found, err := tables.Players.Find(ctx, tx, tables.Player{Player: player})
		if err != nil {
			return err
		}
		if len(found) > 0 {
			record.BlockedSince, record.LastDrawAt = found[0].BlockedAt.Time(), found[0].SeenAt.Time()
		}
		if record.Counts, err = readCounts(ctx, tx, player, rules.MillisOf(l.now())); err != nil {
			return err
		}
		if record.LastDrawAt.IsZero() { // their position may have been pruned
			var lastWin rules.Millis
			if err := tx.GetContext(ctx, &lastWin, "SELECT COALESCE(MAX(last_win_at), 0) FROM standings WHERE player = ?", player); err != nil {
				return err
			}
			record.LastDrawAt = lastWin.Time()
		}
		record.Misses, err = l.readMisses(ctx, tx, player)
		if len(record.Misses) > 0 && record.Misses[0].At.After(record.LastDrawAt) { // as only Redis knows
			record.LastDrawAt = record.Misses[0].At
		}
		return err
	})
	return record, err
}

func readCounts(ctx context.Context, tx *sqldb.Tx, player string, now rules.Millis) (_ []WinCount, err error) {
	var standings []tables.Standing
	if err := tx.SelectContext(ctx, &standings, tables.Standings.Select()+" WHERE player = ? ORDER BY campaign, prize", player); err != nil {
		return nil, err
	}
	counts := make([]WinCount, len(standings))
	var terms *config.Revision
	for i, standing := range standings {
		if terms == nil || terms.Campaign.ID != standing.Campaign {
			if terms, err = publishedTerms(ctx, tx, standing.Campaign); err != nil {
				return nil, err
			}
		}
		counts[i] = countWins(terms.Campaign, standing, now)
	}
	return counts, nil
}

func countWins(c *config.Campaign, s tables.Standing, now rules.Millis) WinCount {
	count := WinCount{Campaign: c.ID, Prize: s.Prize, Name: s.Prize, Kind: s.Kind, Wins: s.Wins}
	if today, _ := c.Day(now.Time()); s.LastWinAt >= rules.MillisOf(today) {
		count.WinsToday = s.DayWins
	}
	var closed *Refusal
	if s.Prize == "" {
		count.Name, count.Limit, count.LimitPerDay = c.Name, c.Limits.Wins, c.Limits.WinsPerDay
		closed = rules.CampaignQuota(c).Check(s.Standing, now)
	} else if prize, ok := c.Prize(s.Prize); ok {
		count.Name, count.Limit, count.LimitPerDay = prize.Name, prize.PerUser, prize.PerUserPerDay
		closed = rules.PrizeQuota(c, prize).Check(s.Standing, now)
	}
	if closed != nil {
		count.Closed, count.OpensAt = string(closed.Code), closed.RetryAt.UTC()
	}
	return count
}

func (l *Ledger) readMisses(ctx context.Context, tx *sqldb.Tx, player string) ([]Miss, error) {
	var draws, inRedis []tables.Draw
	err := tx.SelectContext(ctx, &draws, tables.Draws.Select()+" WHERE player = ? AND NOT won ORDER BY id DESC LIMIT ?", player, recentMisses)
	if err == nil && l.bulk != nil {
		inRedis, err = l.bulk.RecentMisses(ctx, player)
	}
	draws = append(draws, inRedis...)
	slices.SortFunc(draws, func(a, b tables.Draw) int { return cmp.Compare(b.ID, a.ID) })
	misses := []Miss{}
	for _, draw := range draws[:min(len(draws), recentMisses)] {
		at, idErr := timeOfID(draw.ID)
		misses, err = append(misses, Miss{at, draw.Campaign, draw.Task, draw.POI}), cmp.Or(err, idErr)
	}
	return misses, err
}

// timeOfID reads the 48 bits of time with which an idSequence starts its ids.
func timeOfID(id string) (time.Time, error) {
	bits, err := idEncoding.DecodeString(id)
	if err != nil || len(bits) < 8 {
		return time.Time{}, fmt.Errorf("the draw %q has a damaged id", id)
	}
	return rules.Millis(binary.BigEndian.Uint64(bits) >> 16).Time(), nil
}
