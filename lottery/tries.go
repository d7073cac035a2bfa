package lottery

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Try says how many tries a player has left at a point where they have used one.
type Try struct {
	Task, POI string
	Left      int64
}

// Tries lists the points that a player has tried in the campaign's open round.
func (l *Ledger) Tries(ctx context.Context, player string, campaign *config.Campaign) ([]Try, error) {
	round, open := campaign.RoundAt(l.now())
	if !open {
		return nil, nil
	}
	used, err := l.usedTries(ctx, tables.TryKey{Player: player, Campaign: campaign.ID, Round: round.Key})
	if err != nil {
		return nil, err
	}
	var tries []Try
	byPoint := func(a, b tables.TryKey) int { return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.POI, b.POI)) }
	for _, point := range slices.SortedFunc(maps.Keys(used), byPoint) {
		if task, ok := campaign.Task(point.Task); ok {
			tries = append(tries, Try{point.Task, point.POI, max(0, task.Tries-used[point])})
		}
	}
	return tries, nil
}

// usedTries adds the misses in Redis to the rolls in the database.
func (l *Ledger) usedTries(ctx context.Context, round tables.TryKey) (map[tables.TryKey]int64, error) {
	var rolls, misses []tables.Try
	err := l.db.SelectContext(ctx, &rolls, tables.Tries.Select()+" WHERE player = ? AND campaign = ? AND round = ?", round.Player, round.Campaign, round.Round)
	if err == nil && l.bulk != nil {
		misses, err = l.bulk.Tries(ctx, round)
	}
	used := map[tables.TryKey]int64{}
	for _, row := range append(rolls, misses...) {
		used[row.TryKey] += row.Used
	}
	return used, err
}
