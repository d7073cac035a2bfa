package lottery

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Block is one entry of the block list.
type Block struct {
	Player string    `json:"user"`
	Since  time.Time `json:"since"`
}

// SetBlocked puts a player on the block list of all campaigns, or takes them
// off it. A blocked player can neither draw nor collect through WeChat, and keeps what they have won.
func (l *Ledger) SetBlocked(ctx context.Context, player string, blocked bool) (changed bool, err error) {
	if !ValidID(player) {
		return false, errors.New("a player's id is text of 1 to 128 bytes")
	}
	err = l.db.Write(ctx, func(tx *sqldb.Tx) error {
		players := playerSheet(1)
		players.want(player)
		if err := players.lock(ctx, tx); err != nil {
			return err
		}
		row := players.get(player)
		if changed = blocked != (row.BlockedAt != 0); !changed {
			return nil
		}
		if row.BlockedAt = 0; blocked {
			row.BlockedAt = rules.MillisOf(l.now())
		}
		players.put(row)
		return inOrder(ctx, tx, players.save, orders.LockGates)
	})
	return changed, err
}

// Blocks returns the block list, by player.
func (l *Ledger) Blocks(ctx context.Context) ([]Block, error) {
	return l.BlocksAfter(ctx, "", math.MaxInt)
}

// BlocksAfter returns the part of the block list that follows a player.
func (l *Ledger) BlocksAfter(ctx context.Context, player string, limit int) ([]Block, error) {
	blocks := []Block{}
	// The plus keeps SQLite from walking all players in order.
	err := sqldb.Each(ctx, l.db, func(row tables.Player) error {
		blocks = append(blocks, Block{row.Player, row.BlockedAt.Time()})
		return nil
	}, "SELECT player, blocked_at FROM players WHERE blocked_at > 0 AND +player > ? ORDER BY +player LIMIT ?", player, limit)
	return blocks, err
}

// BlockedSince returns when a player was blocked, or the zero time if they are not.
func (l *Ledger) BlockedSince(ctx context.Context, player string) (time.Time, error) {
	var since rules.Millis
	err := l.db.GetContext(ctx, &since, "SELECT COALESCE(MAX(blocked_at), 0) FROM players WHERE player = ?", player)
	return since.Time(), err
}
