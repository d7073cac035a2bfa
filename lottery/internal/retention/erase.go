package retention

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/orders"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// minRedactedBytes is the length from which an id does not occur in a text by
// chance, as 12 does in the reference PAY-2027-12.
const minRedactedBytes = 8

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

// PlanErasure says what Erase would do, or refuses as it would. It changes nothing.
func (s *Service) PlanErasure(ctx context.Context, player string) (plan *Erasure, err error) {
	if err := s.nodes.CheckRedis(ctx); err != nil {
		return nil, err
	}
	err = s.db.Write(ctx, func(tx *sqldb.Tx) error {
		plan, err = planErasure(ctx, tx, player)
		return err
	})
	return plan, err
}

// Erase deletes all that names a player, and leaves their awards under an
// alias from PlanErasure. It refuses one who is blocked or is still owed cash.
// After an error it is safe to repeat.
func (s *Service) Erase(ctx context.Context, player, alias string) (done *Erasure, err error) {
	if !tables.IsAlias(alias) {
		return nil, rules.Refuse(rules.Invalid, "%.60q is no alias from PlanErasure", alias)
	}
	err = tables.WithConfigLock(ctx, s.db, func(tx *sqldb.Tx) error {
		if done, err = planErasure(ctx, tx, player); err != nil {
			return err
		}
		done.Alias = alias
		return erase(ctx, tx, done)
	})
	if err != nil || s.redis == nil {
		return done, err
	}
	inRedis, err := s.redis.Erase(ctx, player)
	done.Known = done.Known || inRedis
	return done, err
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

// planErasure refuses a player who is blocked or is still owed cash. It locks their awards.
func planErasure(ctx context.Context, tx *sqldb.Tx, player string) (*Erasure, error) {
	if tables.IsAlias(player) {
		return nil, rules.RefuseWith(rules.WrongState, message.New("ledger:erased_already", "this id stands for a player who is erased already"))
	}
	e := &Erasure{player: player}
	if len(player) >= minRedactedBytes {
		e.names = []string{player}
	}
	rows, err := tables.Players.Lock(ctx, tx, tables.Player{Player: player})
	if err != nil {
		return nil, err
	}
	if len(rows) > 0 && rows[0].BlockedAt != 0 {
		return nil, rules.Refuse(rules.WrongState, "the player is blocked, and erasing them would lift the block; unblock them first")
	}
	// Wrong codes leave no draw.
	drew, err := tables.Get[bool](ctx, tx, "SELECT EXISTS (SELECT 1 FROM draws WHERE player = ?) OR EXISTS (SELECT 1 FROM tries WHERE player = ?)", player, player)
	if err != nil {
		return nil, err
	}
	e.Known = len(rows) > 0 || drew
	won, err := tables.Select[tables.Award](ctx, tx, "SELECT id FROM draws WHERE player = ? AND won", player)
	if err != nil {
		return nil, err
	}
	if e.Awards, err = tables.Awards.Lock(ctx, tx, won...); err != nil {
		return nil, err
	}
	if err := checkNothingOwed(ctx, tx, e.Awards); err != nil {
		return nil, err
	}
	for _, award := range e.Awards {
		if award.OpenID != "" && !slices.Contains(e.names, award.OpenID) {
			e.names = append(e.names, award.OpenID)
		}
	}
	e.Alias = newAlias(e.Awards)
	return e, nil
}

func checkNothingOwed(ctx context.Context, tx *sqldb.Tx, awards []tables.Award) error {
	var bills []tables.Bill
	var doubts []tables.Reconciliation
	for _, award := range awards {
		if award.Kind != config.Cash || award.Test {
			continue
		}
		if award.Status == tables.Won || award.Status == tables.Paying || award.Status == tables.Failed {
			return rules.Refuse(rules.WrongState, "the player's cash award %s is %s, and nobody could be paid afterwards; have it paid, or cancel it", award.ID, award.Status)
		}
		bills, doubts = append(bills, tables.Bill{Award: award.ID, Attempt: award.Attempt}), append(doubts, tables.Reconciliation{Award: award.ID})
	}
	bills, err := tables.Bills.Find(ctx, tx, bills...)
	if err != nil {
		return err
	}
	for _, bill := range bills {
		if bill.State.Open() {
			return rules.Refuse(rules.WrongState, "the player's cash award %s still has an open bill; wait until WeChat Pay has cancelled it", bill.Award)
		}
	}
	doubt, inDoubt, err := tables.First(tables.Reconciliations.Find(ctx, tx, doubts...))
	if inDoubt {
		return orders.RefuseInDoubt(doubt.Award)
	}
	return err
}

// newAlias does not depend on the id that it replaces. It comes from the first
// award if there is one, so that an erasure that is repeated takes the same.
func newAlias(awards []tables.Award) string {
	if len(awards) == 0 {
		return "erased-" + rand.Text()
	}
	sum := sha256.Sum256([]byte(slices.MinFunc(awards, func(a, b tables.Award) int { return strings.Compare(a.ID, b.ID) }).ID))
	return "erased-" + base32.StdEncoding.EncodeToString(sum[:])[:26]
}

// erase erases the player in the transaction that made the plan, while no draw runs.
func erase(ctx context.Context, tx *sqldb.Tx, e *Erasure) error {
	if err := tables.InOrder(ctx, tx, e.dropMisses, e.dropPeriods, e.moveWins, e.moveSpends, e.moveAwards, e.redactEvents, e.redactBills, e.redactHolds); err != nil {
		return err
	}
	if len(e.Awards) > 0 { // whoever has draws has a row
		if err := tables.Players.Upsert(ctx, tx, tables.Player{Player: e.Alias}); err != nil {
			return err
		}
	}
	return tables.Players.Delete(ctx, tx, tables.Player{Player: e.player})
}

// dropMisses lets the database count and delete them, since draws wait and one player may have very many.
func (e *Erasure) dropMisses(ctx context.Context, tx *sqldb.Tx) error {
	const misses = " FROM draws WHERE player = ? AND NOT won"
	missed := map[tables.TryKey]int64{}
	err := tables.Each(ctx, tx, func(try tables.Try) { missed[try.TryKey] = try.Used },
		"SELECT player, campaign, round, task, poi, COUNT(*) AS used"+misses+" GROUP BY player, campaign, round, task, poi", e.player)
	if err != nil {
		return err
	}
	if err := returnTries(ctx, tx, missed); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "DELETE"+misses, e.player)
	return err
}

// dropPeriods deletes the counts of wrong codes. Those of a day's rolls stay if there are wins for verify to hold against them.
func (e *Erasure) dropPeriods(ctx context.Context, tx *sqldb.Tx) error {
	counts, err := tables.Select[tables.Try](ctx, tx, tables.Tries.Select()+" WHERE player = ? AND task = '' AND (poi <> '' OR ?)", e.player, len(e.Awards) == 0)
	if err != nil {
		return err
	}
	return tables.Tries.Delete(ctx, tx, counts...)
}

// moveWins also replaces their keys, which the player's app chose.
func (e *Erasure) moveWins(ctx context.Context, tx *sqldb.Tx) error {
	if err := move(ctx, tx, tables.Draws, e.player, func(d *tables.Draw) { d.Player, d.Key = e.Alias, d.ID }); err != nil {
		return err
	}
	if err := move(ctx, tx, tables.Tries, e.player, func(t *tables.Try) { t.Player = e.Alias }); err != nil {
		return err
	}
	return move(ctx, tx, tables.WinCounts, e.player, func(s *tables.WinCount) { s.Player = e.Alias })
}

// moveSpends takes those of misses too, or the alias would hold items that are gone.
func (e *Erasure) moveSpends(ctx context.Context, tx *sqldb.Tx) error {
	if err := move(ctx, tx, tables.Spends, e.player, func(s *tables.Spend) { s.Player = e.Alias }); err != nil {
		return err
	}
	return move(ctx, tx, tables.SpentItems, e.player, func(s *tables.SpentItem) { s.Player = e.Alias })
}

// move gives a player's rows other keys.
func move[Row any](ctx context.Context, tx *sqldb.Tx, table *sqldb.Table[Row], player string, rekey func(*Row)) error {
	var rows []Row
	if err := tx.SelectContext(ctx, &rows, table.Select()+" WHERE player = ?", player); err != nil {
		return err
	}
	if err := table.Delete(ctx, tx, rows...); err != nil {
		return err
	}
	for i := range rows {
		rekey(&rows[i])
	}
	return table.Insert(ctx, tx, rows...)
}

func (e *Erasure) moveAwards(ctx context.Context, tx *sqldb.Tx) error {
	awards := slices.Clone(e.Awards)
	for i := range awards {
		awards[i].Player, awards[i].OpenID = e.Alias, ""
	}
	return tables.Awards.Upsert(ctx, tx, awards...)
}

func (e *Erasure) redactEvents(ctx context.Context, tx *sqldb.Tx) error {
	var events []tables.Event
	for _, award := range e.Awards {
		events = append(events, tables.Event{Award: award.ID})
	}
	return rewrite(ctx, tx, tables.Events, events, func(event *tables.Event) {
		event.Detail, event.LastError = e.Redact(event.Detail), e.Redact(event.LastError)
	})
}

// redactBills drops their requests, which hold the openid. All are closed, so none is sent again.
func (e *Erasure) redactBills(ctx context.Context, tx *sqldb.Tx) error {
	var bills []tables.Bill
	for _, award := range e.Awards {
		bills = append(bills, tables.Bill{Award: award.ID})
	}
	return rewrite(ctx, tx, tables.Bills, bills, func(b *tables.Bill) {
		b.Body, b.FailReason, b.CancelReason, b.LastError = "", e.Redact(b.FailReason), e.Redact(b.CancelReason), e.Redact(b.LastError)
		b.AcknowledgedReason = e.Redact(b.AcknowledgedReason)
	})
}

func (e *Erasure) redactHolds(ctx context.Context, tx *sqldb.Tx) error {
	var holds []tables.Hold
	if err := tx.SelectContext(ctx, &holds, tables.Holds.Select()); err != nil {
		return err
	}
	return rewrite(ctx, tx, tables.Holds, holds, func(hold *tables.Hold) { hold.Reason = e.Redact(hold.Reason) })
}

// rewrite edits, under their locks, the rows whose keys start as the examples' do.
func rewrite[Row comparable](ctx context.Context, tx *sqldb.Tx, table *sqldb.Table[Row], examples []Row, edit func(*Row)) error {
	rows, err := table.Lookup(ctx, tx, 1, examples...)
	if err == nil {
		_, err = tables.Rewrite(ctx, tx, table, rows, edit)
	}
	return err
}
