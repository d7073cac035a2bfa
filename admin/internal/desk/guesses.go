package desk

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/redrain/redrain/admin/internal/password"
	"github.com/redrain/redrain/internal/sqldb"
)

// After the free guesses, each must wait twice as long as the last.
const (
	freeGuesses = 5
	firstWait   = 15 * time.Second
	mostDoubled = 6
	guessMemory = time.Hour
)

var (
	guesses = sqldb.NewTable[guessRow]("admin_guesses")

	errWrongPassword = refuse(codeUnauthorized, "the name or the password is wrong")
	errTooManyTries  = refuse(codeThrottled, "there have been too many tries; wait a few minutes")
	errDoorCrowded   = refuse(codeOverloaded, "too many people are signing in; try again in a moment")
)

type guessRow struct {
	Name         string `db:"name,key"`
	Guesses      int64  `db:"guesses"`
	LastAtMillis int64  `db:"last_at"`
}

// check treats an unknown name as it does a wrong password.
func (o Door) check(ctx context.Context, c Credentials) (account accountRow, err error) {
	name, db := accountName(c.Name), o.desk.db
	if checkAccountName(name) != nil || len(c.Password) > maxPasswordBytes {
		return account, errWrongPassword
	}
	if o.desk.guessing.Enter(ctx) != nil {
		return account, errDoorCrowded
	}
	defer o.desk.guessing.Leave()
	// It is counted first, so that guesses side by side count too.
	if err := db.Write(ctx, func(tx *sqldb.Tx) error { return countGuess(ctx, tx, name, o.desk.now()) }); err != nil {
		return account, err
	}
	if err := db.GetContext(ctx, &account, accounts.Select()+" WHERE name = ?", name); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return account, err
	}
	if !password.Matches(account.Password, c.Password) {
		return account, errWrongPassword
	}
	return account, db.Write(ctx, func(tx *sqldb.Tx) error { return forgetGuesses(ctx, tx, name) })
}

func countGuess(ctx context.Context, tx *sqldb.Tx, name string, now time.Time) error {
	if err := pruneGuesses(ctx, tx, now); err != nil {
		return err
	}
	found, err := guesses.Lock(ctx, tx, guessRow{Name: name})
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return guesses.Insert(ctx, tx, guessRow{name, 1, now.UnixMilli()})
	}
	last := found[0]
	if extra := last.Guesses - freeGuesses; extra >= 0 && now.Sub(time.UnixMilli(last.LastAtMillis)) < firstWait<<min(extra, mostDoubled) {
		return errTooManyTries
	}
	return guesses.Upsert(ctx, tx, guessRow{name, last.Guesses + 1, now.UnixMilli()})
}

func pruneGuesses(ctx context.Context, tx *sqldb.Tx, now time.Time) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM admin_guesses WHERE last_at < ?", now.Add(-guessMemory).UnixMilli())
	return err
}

func forgetGuesses(ctx context.Context, tx *sqldb.Tx, name string) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM admin_guesses WHERE name = ?", name)
	return err
}
