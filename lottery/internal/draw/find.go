package draw

import (
	"cmp"
	"context"
	"fmt"

	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Find returns the answer that a player's key already has. It never rolls.
func (e *Engine) Find(ctx context.Context, player, key string) (result Result, found bool, err error) {
	draw, err := e.readDraw(ctx, tables.DrawKey{Player: player, Key: key})
	if err != nil || !draw.Won {
		return Result{ID: draw.ID}, err == nil && draw.ID != "", err
	}
	award, found, err := orders.OfPlayer(ctx, e.DB, player, draw.ID)
	if !found {
		return Result{}, false, cmp.Or(err, missingAward(draw.ID))
	}
	return Result{ID: draw.ID, Award: new(award.AsOf(e.Now()))}, true, nil
}

// readDraw returns a draw without an id if the key has none. Redis holds only misses, which a win outranks.
func (e *Engine) readDraw(ctx context.Context, key tables.DrawKey) (tables.Draw, error) {
	draw, found, err := tables.First(tables.Select[tables.Draw](ctx, e.DB, tables.Draws.Select()+" WHERE player = ? AND draw_key = ?", key.Player, key.Key))
	if found || err != nil || e.Redis == nil {
		return draw, err
	}
	inRedis, err := e.Redis.Read(ctx, []tables.DrawKey{key}, nil)
	if err != nil {
		return tables.Draw{}, err
	}
	if miss := inRedis.Misses[key]; miss.ID != "" {
		return miss, nil
	}
	return tables.Draw{}, inRedis.Faults[key.Player]
}

func missingAward(id string) error {
	return fmt.Errorf("award %s is missing: %w", id, tables.ErrDamaged)
}
