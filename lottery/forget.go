package lottery

import (
	"context"
	"errors"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/forget"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Prune deletes what is a week old and not worth money: the misses of
// campaigns that have ended, last positions, and counts by the minute. It works
// in short transactions, beside draws and other nodes that prune.
// In Redis, which prunes itself, it puts off the expiry for campaigns that were extended.
func (l *Ledger) Prune(ctx context.Context) error {
	now := l.now()
	old := now.Add(-keptAfterEnd)
	return errors.Join(l.prolongMisses(ctx), forget.Misses(ctx, l.db, old), forget.Positions(ctx, l.db, old), forget.Minutes(ctx, l.db, now))
}

// Erasure is what erasing one player comes to.
type Erasure = forget.Erasure

// PlanErasure says what Erase would do, or refuses as it would. It changes nothing.
func (l *Ledger) PlanErasure(ctx context.Context, player string) (plan *Erasure, err error) {
	if err := l.checkSameRedis(ctx); err != nil {
		return nil, err
	}
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		plan, err = forget.Plan(ctx, tx, player)
		return err
	})
	return plan, err
}

// Erase deletes all that names a player, and leaves their awards under an
// alias from PlanErasure. It refuses one who is blocked or is still owed cash.
// After an error it is safe to repeat.
func (l *Ledger) Erase(ctx context.Context, player, alias string) (done *Erasure, err error) {
	if !tables.IsAlias(alias) {
		return nil, rules.Refuse(rules.Invalid, "%.60q is no alias from PlanErasure", alias)
	}
	err = l.change(ctx, func(tx *sqldb.Tx) error {
		if done, err = forget.Plan(ctx, tx, player); err != nil {
			return err
		}
		done.Alias = alias
		return forget.Apply(ctx, tx, done)
	})
	if err != nil || l.bulk == nil {
		return done, err
	}
	inRedis, err := l.bulk.Erase(ctx, player)
	done.Known = done.Known || inRedis
	return done, err
}

// checkSameRedis keeps a command from passing over the Redis that the servers use.
func (l *Ledger) checkSameRedis(ctx context.Context) error {
	var state tables.State
	if err := l.db.GetContext(ctx, &state, tables.States.Select()); err != nil || state.Redis == "" {
		return err
	}
	other := l.bulk == nil
	if !other && l.control.redis.Load() == nil {
		identity, err := l.bulk.Identity(ctx)
		if err != nil {
			return err
		}
		if other, err = l.disputed(ctx, identity, ""); err != nil {
			return err
		}
	}
	if other {
		return rules.Refuse(rules.WrongState, "the servers keep misses and positions in Redis; give this command the same --redis")
	}
	return nil
}
