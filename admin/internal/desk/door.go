package desk

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

// SessionCookie carries a browser's session.
const SessionCookie = "redrain_session"

// SessionLifetime is how long a sign-in lasts.
const SessionLifetime = 12 * time.Hour

const (
	linkLifetime  = 24 * time.Hour
	lookUpTimeout = 5 * time.Second
)

// The kinds of passes.
const (
	passSession = "session"
	passSetUp   = "set-up"
	passLink    = "link"
)

var (
	passes = sqldb.NewTable[passRow]("admin_passes")

	errSignedOut = refuse(codeUnauthorized, "the sign-in has ended; sign in again")
)

type passRow struct {
	Hash            string `db:"hash,key"`
	Kind            string `db:"kind"`
	Account         string `db:"account"`
	ExpiresAtMillis int64  `db:"expires_at"`
}

// Door lets people in: it is for those who are no actor yet. Its sessions live
// in the database, and so hold on every node.
type Door struct{ desk *Desk }

// Door returns the desk's door.
func (d *Desk) Door() Door { return Door{d} }

// SignIn returns a new session's secret.
func (o Door) SignIn(ctx context.Context, c Credentials) (session string, err error) {
	account, err := o.check(ctx, c)
	if err != nil {
		return "", err
	}
	err = o.desk.db.Write(ctx, func(tx *sqldb.Tx) error {
		// A reset while the password was being checked must win.
		if now, err := accounts.Lock(ctx, tx, account); err != nil || len(now) == 0 || now[0] != account {
			return cmp.Or(err, errWrongPassword)
		}
		session, err = o.issue(ctx, tx, passSession, account.Name, SessionLifetime)
		return err
	})
	return session, err
}

// Identify returns whose session this is.
func (o Door) Identify(ctx context.Context, session string) (Actor, error) {
	if session == "" {
		return Actor{}, errSignedOut
	}
	var row accountRow
	err := o.lookUp(ctx, &row, "SELECT name, role, merchant FROM admin_accounts JOIN admin_passes ON account = name "+
		"WHERE hash = ? AND kind = ? AND expires_at > ?", hashToken(session), passSession, o.desk.now().UnixMilli())
	if errors.Is(err, sql.ErrNoRows) {
		return Actor{}, errSignedOut
	}
	return row.actor(), err
}

// lookUp reads one row for a stranger. However many knock, they hold only a few of the database's connections.
func (o Door) lookUp(ctx context.Context, row any, query string, args ...any) error {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	if err := o.desk.strangers.Enter(ctx); err != nil {
		return err
	}
	defer o.desk.strangers.Leave()
	return o.desk.db.GetContext(ctx, row, query, args...)
}

// SignOut ends one session.
func (o Door) SignOut(ctx context.Context, session string) error {
	return o.desk.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM admin_passes WHERE hash = ? AND kind = ?", hashToken(session), passSession)
		return err
	})
}

// issue makes a pass, and clears away those that have expired.
func (o Door) issue(ctx context.Context, tx *sqldb.Tx, kind, account string, lifetime time.Duration) (string, error) {
	secret, now := rand.Text(), o.desk.now()
	if err := prunePasses(ctx, tx, now); err != nil {
		return "", err
	}
	return secret, passes.Insert(ctx, tx, passRow{hashToken(secret), kind, account, now.Add(lifetime).UnixMilli()})
}

func prunePasses(ctx context.Context, tx *sqldb.Tx, now time.Time) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM admin_passes WHERE expires_at <= ?", now.UnixMilli())
	return err
}

// spend uses up a link, and returns its account.
func (o Door) spend(ctx context.Context, tx *sqldb.Tx, kind, secret string) (account string, err error) {
	found, err := passes.Lock(ctx, tx, passRow{Hash: hashToken(secret)})
	if err != nil || len(found) == 0 || found[0].Kind != kind || found[0].ExpiresAtMillis <= o.desk.now().UnixMilli() {
		return "", cmp.Or(err, errLinkSpent)
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM admin_passes WHERE hash = ?", found[0].Hash)
	return found[0].Account, err
}

// Prune deletes the sessions and links that have expired, and forgets old failed sign-ins.
func (o Door) Prune(ctx context.Context) error {
	return o.desk.db.Write(ctx, func(tx *sqldb.Tx) error {
		if err := prunePasses(ctx, tx, o.desk.now()); err != nil {
			return err
		}
		return pruneGuesses(ctx, tx, o.desk.now())
	})
}
