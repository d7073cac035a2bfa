package bulk

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/redrain/redrain/lottery/internal/tables"
)

// Tries lists a player's misses in a round, which round names without a task or a POI.
func (s *Store) Tries(ctx context.Context, round tables.TryKey) (tries []tables.Try, err error) {
	var points *redis.MapStringStringCmd
	if err := s.pipeline(ctx, func(pipe redis.Pipeliner) { points = pipe.HGetAll(ctx, s.triesKey(round)) }); err != nil {
		return nil, err
	}
	for point, used := range points.Val() {
		try := tables.Try{TryKey: round}
		try.Task, try.POI, _ = strings.Cut(point, ":")
		if try.Used, err = strconv.ParseInt(used, 10, 64); err != nil {
			return nil, err
		}
		tries = append(tries, try)
	}
	return tries, nil
}

// RecentMisses lists a player's last misses.
func (s *Store) RecentMisses(ctx context.Context, player string) (draws []tables.Draw, err error) {
	var recent *redis.StringSliceCmd
	if err := s.pipeline(ctx, func(pipe redis.Pipeliner) { recent = pipe.ZRange(ctx, s.recentKey(player), 0, -1) }); err != nil {
		return nil, err
	}
	for _, text := range recent.Val() {
		var m miss
		if err := json.Unmarshal([]byte(text), &m); err != nil {
			return nil, err
		}
		draws = append(draws, tables.Draw{ID: m.ID, Campaign: m.Campaign, Task: m.Task, POI: m.POI})
	}
	return draws, nil
}
