package players

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// maxRoundsInRedis bounds one request's commands, since Redis has a key for each round.
const maxRoundsInRedis = 1000

// AllTries lists the points that a player has tried in any round of a campaign.
// What is left is that of the open round, or between rounds of the next.
// With Redis, misses count only from the last 1,000 rounds.
func (s *Service) AllTries(ctx context.Context, player string, campaign *config.Campaign) ([]Try, error) {
	now := s.now()
	rolls, err := tables.Select[tables.Try](ctx, s.db, tables.Tries.Select()+" WHERE player = ? AND campaign = ?", player, campaign.ID)
	var misses []tables.Try
	if err == nil && s.redis != nil {
		var begun []tables.TryKey
		for _, round := range campaign.RoundsOf(nil) {
			if !round.Start.After(now) {
				begun = append(begun, tables.TryKey{Player: player, Campaign: campaign.ID, Round: round.Key})
			}
		}
		misses, err = s.redis.Tries(ctx, begun[max(0, len(begun)-maxRoundsInRedis):]...)
	}
	if err != nil {
		return nil, err
	}
	round, open := campaign.RoundAt(now)
	used := map[tables.TryKey]int64{}
	for _, row := range append(rolls, misses...) {
		if !open || row.Round != round.Key {
			row.Used = 0
		}
		used[tables.TryKey{Task: row.Task, POI: row.POI}] += row.Used
	}
	return listTries(campaign, used), nil
}
