package forget

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// shortestTelltale is the length from which an id does not stand in a text by
// chance, as 12 does in the reference PAY-2027-12.
const shortestTelltale = 8

// newAlias owes nothing to the id that it replaces. It comes from the first
// award if there is one, so that an erasure that is repeated takes the same.
func newAlias(awards []tables.Award) string {
	if len(awards) == 0 {
		return "erased-" + rand.Text()
	}
	sum := sha256.Sum256([]byte(slices.MinFunc(awards, func(a, b tables.Award) int { return strings.Compare(a.ID, b.ID) }).ID))
	return "erased-" + base32.StdEncoding.EncodeToString(sum[:])[:26]
}

// Erasure is what erasing one player comes to.
type Erasure struct {
	// Alias takes the player's place on their awards.
	Alias  string
	Awards []tables.Award
	// Known is false if the database holds nothing of the player.
	Known bool

	player string
	// names are their openids, and their id unless it is short.
	names []string
}

// Plan refuses a player who is blocked or is still owed cash. It locks their awards.
func Plan(ctx context.Context, tx *sqldb.Tx, player string) (*Erasure, error) {
	e := &Erasure{player: player}
	if len(player) >= shortestTelltale {
		e.names = []string{player}
	}
	rows, err := tables.Players.Lock(ctx, tx, tables.Player{Player: player})
	if err != nil {
		return nil, err
	}
	if len(rows) > 0 && rows[0].BlockedAt != 0 {
		return nil, rules.Refuse(rules.WrongState, "the player is blocked, and erasing them would lift the block; unblock them first")
	}
	draws, err := tables.Draws.Lookup(ctx, tx, 1, tables.Draw{DrawKey: tables.DrawKey{Player: player}})
	if err != nil {
		return nil, err
	}
	e.Known = len(rows)+len(draws) > 0
	var won []tables.Award
	for _, draw := range draws {
		if draw.Won {
			won = append(won, tables.Award{ID: draw.ID})
		}
	}
	if e.Awards, err = tables.Awards.Lock(ctx, tx, won...); err != nil {
		return nil, err
	}
	for _, award := range e.Awards {
		if err := checkSettled(ctx, tx, award); err != nil {
			return nil, err
		}
		if award.OpenID != "" && !slices.Contains(e.names, award.OpenID) {
			e.names = append(e.names, award.OpenID)
		}
	}
	e.Alias = newAlias(e.Awards)
	return e, nil
}

func checkSettled(ctx context.Context, tx *sqldb.Tx, award tables.Award) error {
	if award.Kind != config.Cash {
		return nil
	}
	if award.Status == tables.Won || award.Status == tables.Paying || award.Status == tables.Failed {
		return rules.Refuse(rules.WrongState, "the player's cash award %s is %s, and nobody could be paid afterwards; have it paid, or cancel it", award.ID, award.Status)
	}
	bills, err := tables.Bills.Find(ctx, tx, tables.Bill{Award: award.ID, Attempt: award.Attempt})
	if err != nil {
		return err
	}
	if len(bills) > 0 && bills[0].State.Open() {
		return rules.Refuse(rules.WrongState, "the player's cash award %s still has an open bill; wait until WeChat Pay has cancelled it", award.ID)
	}
	doubted, err := tables.InDoubt(ctx, tx, award.ID)
	if doubted {
		return orders.RefuseInDoubt(award.ID)
	}
	return err
}

// Redact puts the alias in a text wherever one of the player's names stands as a word of its own.
func (e *Erasure) Redact(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); {
		at := slices.IndexFunc(e.names, func(name string) bool {
			return strings.HasPrefix(text[i:], name) && !joined(text, i) && !joined(text, i+len(name))
		})
		if at < 0 {
			out.WriteByte(text[i])
			i++
		} else {
			out.WriteString(e.Alias)
			i += len(e.names[at])
		}
	}
	return out.String()
}

// joined reports whether text has ASCII letters or digits on both sides of a
// position. Other scripts set no spaces between words.
func joined(text string, at int) bool {
	inWord := func(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
	return at > 0 && at < len(text) && inWord(text[at-1]) && inWord(text[at])
}
