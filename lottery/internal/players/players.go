// Package players answers what the ledger knows of one player, and keeps the block list.
package players

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
	"github.com/redrain/redrain/lottery/internal/redisstore"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const recentMisses = 20

// Service reads and blocks players. Its methods are part of lottery.Ledger.
type Service struct {
	db    *sqldb.DB
	redis *redisstore.Store // nil without Redis
	now   func() time.Time
}

// NewService returns the service of a ledger.
func NewService(db *sqldb.DB, redis *redisstore.Store, now func() time.Time) Service {
	return Service{db, redis, now}
}

// Record is what the ledger knows of a player, besides their awards.
type Record struct {
	BlockedSince time.Time  `json:"blocked_since,omitzero" doc:"Absent unless the player is blocked."`
	LastDrawAt   time.Time  `json:"last_draw_at,omitzero" doc:"Absent if the player has never drawn."`
	Counts       []WinCount `json:"counts"`
	Misses       []Miss     `json:"misses" doc:"The last 20, newest first. A refused draw leaves no trace."`
	TriesToday   []DayTries `json:"tries_today,omitempty" doc:"For each campaign with tries_per_day in which the player has rolled today."`
}

// WinCount holds a player's wins against their limits. Of an item they hold what they have not spent.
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
	Held        int64       `json:"held,omitempty" doc:"How many of an item the player holds: their wins less what they have spent. Absent for none."`
	Spent       int64       `json:"spent,omitempty"`
}

// Miss is a draw that won nothing.
type Miss struct {
	At       time.Time `json:"at"`
	Campaign string    `json:"campaign"`
	Task     string    `json:"task"`
	POI      string    `json:"poi"`
}

// Player reads a player's record from one snapshot. That of an unknown player is empty.
func (s *Service) Player(ctx context.Context, player string) (record Record, err error) {
	err = s.db.Read(ctx, func(tx *sqldb.Tx) error {
		row, _, err := tables.First(tables.Players.Find(ctx, tx, tables.Player{Player: player}))
		if err != nil {
			return err
		}
		record.BlockedSince = row.BlockedAt.Time()
		if record.Counts, err = readCounts(ctx, tx, player, rules.MillisOf(s.now())); err != nil {
			return err
		}
		// Their row tells only of draws with a position, and may have been pruned.
		lastWin, err := tables.Get[rules.Millis](ctx, tx, "SELECT COALESCE(MAX(last_win_at), 0) FROM standings WHERE player = ?", player)
		if err != nil {
			return err
		}
		record.LastDrawAt = max(row.SeenAt, lastWin).Time()
		if record.Misses, err = s.readMisses(ctx, tx, player); err != nil {
			return err
		}
		if len(record.Misses) > 0 && record.Misses[0].At.After(record.LastDrawAt) {
			record.LastDrawAt = record.Misses[0].At
		}
		record.TriesToday, err = s.readTriesToday(ctx, tx, player, record.Misses)
		return err
	})
	return record, err
}

// Stack is how many of one item a player holds.
type Stack struct {
	Campaign string `db:"campaign"`
	Prize    string `db:"prize"`
	Count    int64  `db:"wins"`
}

// Items lists a player's stacks, also those that they have spent to the last.
func (s *Service) Items(ctx context.Context, player string) ([]Stack, error) {
	var stacks []Stack
	err := s.db.SelectContext(ctx, &stacks,
		`SELECT campaign, prize, wins - COALESCE(spent, 0) AS wins FROM standings LEFT JOIN spent_items USING (player, campaign, prize)
		WHERE player = ? AND kind = ? ORDER BY campaign, prize`, player, config.Item)
	return stacks, err
}

// Try says how many tries a player has left at a point where they have used one.
// Left means nothing for a task without a limit.
type Try struct {
	Task, POI string
	Left      int64
}

// Tries lists the points that a player has tried in the campaign's open round.
func (s *Service) Tries(ctx context.Context, player string, campaign *config.Campaign) ([]Try, error) {
	round, open := campaign.RoundAt(s.now())
	if !open {
		return nil, nil
	}
	used, err := s.usedTries(ctx, tables.TryKey{Player: player, Campaign: campaign.ID, Round: round.Key})
	if err != nil {
		return nil, err
	}
	return listTries(campaign, used), nil
}

// listTries leaves out what belongs to none of the campaign's tasks.
func listTries(campaign *config.Campaign, used map[tables.TryKey]int64) (tries []Try) {
	byPoint := func(a, b tables.TryKey) int { return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.POI, b.POI)) }
	for _, point := range slices.SortedFunc(maps.Keys(used), byPoint) {
		if task, ok := campaign.Task(point.Task); ok {
			tries = append(tries, Try{point.Task, point.POI, max(0, task.Tries-used[point])})
		}
	}
	return tries
}

func readCounts(ctx context.Context, tx *sqldb.Tx, player string, now rules.Millis) (_ []WinCount, err error) {
	var rows []tables.WinCount
	if err := tx.SelectContext(ctx, &rows, tables.WinCounts.Select()+" WHERE player = ? ORDER BY campaign, prize", player); err != nil {
		return nil, err
	}
	spent := map[tables.WinCountKey]int64{}
	err = tables.Each(ctx, tx, func(item tables.SpentItem) { spent[item.WinCountKey] = item.Spent }, tables.SpentItems.Select()+" WHERE player = ?", player)
	if err != nil {
		return nil, err
	}
	counts := make([]WinCount, len(rows))
	var revision *config.Revision
	for i, row := range rows {
		if revision == nil || revision.Campaign.ID != row.Campaign {
			if revision, err = tables.CurrentRevision(ctx, tx, row.Campaign); err != nil {
				return nil, err
			}
		}
		counts[i] = countWins(revision.Campaign, row, now)
		if row.Kind == config.Item {
			counts[i].Held, counts[i].Spent = row.Wins-spent[row.WinCountKey], spent[row.WinCountKey]
		}
	}
	return counts, nil
}

func countWins(c *config.Campaign, s tables.WinCount, now rules.Millis) WinCount {
	count := WinCount{Campaign: c.ID, Prize: s.Prize, Name: s.Prize, Kind: s.Kind, Wins: s.Wins}
	if today, _ := c.Day(now.Time()); s.LastWinAt >= rules.MillisOf(today) {
		count.WinsToday = s.DayWins
	}
	var closed *rules.Refusal
	if s.Prize == "" {
		count.Name, count.Limit, count.LimitPerDay = c.Name, c.Limits.Wins, c.Limits.WinsPerDay
		closed = rules.CampaignQuota(c).Check(s.WinCount, now)
	} else if prize, ok := c.Prize(s.Prize); ok {
		count.Name, count.Limit, count.LimitPerDay = prize.Name, prize.PerUser, prize.PerUserPerDay
		closed = rules.PrizeQuota(c, prize).Check(s.WinCount, now)
	}
	if closed != nil {
		count.Closed, count.OpensAt = string(closed.Code), closed.RetryAt.UTC()
	}
	return count
}

func (s *Service) readMisses(ctx context.Context, tx *sqldb.Tx, player string) ([]Miss, error) {
	var draws, inRedis []tables.Draw
	err := tx.SelectContext(ctx, &draws, tables.Draws.Select()+" WHERE player = ? AND NOT won ORDER BY id DESC LIMIT ?", player, recentMisses)
	if err == nil && s.redis != nil {
		inRedis, err = s.redis.RecentMisses(ctx, player)
	}
	draws = append(draws, inRedis...)
	slices.SortFunc(draws, func(a, b tables.Draw) int { return cmp.Compare(b.ID, a.ID) })
	misses := []Miss{}
	for _, draw := range draws[:min(len(draws), recentMisses)] {
		at, idErr := ids.Time(draw.ID)
		misses, err = append(misses, Miss{at, draw.Campaign, draw.Task, draw.POI}), cmp.Or(err, idErr)
	}
	return misses, err
}

// usedTries adds the misses in Redis to the rolls in the database.
func (s *Service) usedTries(ctx context.Context, round tables.TryKey) (map[tables.TryKey]int64, error) {
	var rolls, misses []tables.Try
	err := s.db.SelectContext(ctx, &rolls, tables.Tries.Select()+" WHERE player = ? AND campaign = ? AND round = ?", round.Player, round.Campaign, round.Round)
	if err == nil && s.redis != nil {
		misses, err = s.redis.Tries(ctx, round)
	}
	used := map[tables.TryKey]int64{}
	for _, row := range append(rolls, misses...) {
		used[row.TryKey] += row.Used
	}
	return used, err
}
