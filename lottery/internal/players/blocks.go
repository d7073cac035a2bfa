package players

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/ids"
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
func (s *Service) SetBlocked(ctx context.Context, player string, blocked bool) (changed bool, err error) {
	if !ids.Valid(player) {
		return false, errors.New("a player's id is text of 1 to 128 bytes")
	}
	err = s.db.ForShortWrites().Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tables.Update(ctx, tx, tables.Players, tables.Player{Player: player}, func(row *tables.Player) error {
			if changed = blocked != (row.BlockedAt != 0); !changed {
				return nil
			}
			if row.BlockedAt, row.Version = 0, row.NextVersion(); blocked {
				row.BlockedAt = rules.MillisOf(s.now())
			}
			return nil
		})
		if err != nil || !changed {
			return err
		}
		return tables.TakePayoutLock(ctx, tx)
	})
	return changed, err
}

// Blocks returns the block list, by player.
func (s *Service) Blocks(ctx context.Context) ([]Block, error) {
	return s.BlocksAfter(ctx, "", math.MaxInt)
}

// BlocksAfter returns the part of the block list that follows a player.
func (s *Service) BlocksAfter(ctx context.Context, player string, limit int) ([]Block, error) {
	blocks := []Block{}
	// The plus keeps SQLite from walking all players in order.
	err := tables.Each(ctx, s.db, func(row tables.Player) {
		blocks = append(blocks, Block{row.Player, row.BlockedAt.Time()})
	}, "SELECT player, blocked_at FROM players WHERE blocked_at > 0 AND +player > ? ORDER BY +player LIMIT ?", player, limit)
	return blocks, err
}

// BlockedSince returns when a player was blocked, or the zero time if they are not.
func (s *Service) BlockedSince(ctx context.Context, player string) (time.Time, error) {
	since, err := tables.Get[rules.Millis](ctx, s.db, "SELECT COALESCE(MAX(blocked_at), 0) FROM players WHERE player = ?", player)
	return since.Time(), err
}
