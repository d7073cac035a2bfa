package desk

import (
	"cmp"
	"context"

	"github.com/redrain/redrain/internal/sqldb"
)

var errLinkSpent = refuse(codeUnauthorized, "this link has been used or has expired")

// NeedsSetUp reports whether there is no account yet.
func (o Door) NeedsSetUp(ctx context.Context) (needed bool, err error) {
	err = o.lookUp(ctx, &needed, "SELECT NOT EXISTS (SELECT 1 FROM admin_accounts)")
	return needed, err
}

// SetUpKey returns a key with which the first owner can be made, or "" if there is an account.
func (o Door) SetUpKey(ctx context.Context) (key string, err error) {
	if needed, err := o.NeedsSetUp(ctx); !needed {
		return "", err
	}
	err = o.desk.db.Write(ctx, func(tx *sqldb.Tx) error {
		key, err = o.issue(ctx, tx, passSetUp, "", linkLifetime)
		return err
	})
	return key, err
}

// SetUp makes the first owner, and signs them in. It ends the keys of all nodes.
func (o Door) SetUp(ctx context.Context, key string, c Credentials) (session string, err error) {
	c.Name = accountName(c.Name)
	if err := o.checkKey(ctx, key); err != nil {
		return "", err
	}
	if err := checkAccountName(c.Name); err != nil {
		return "", err
	}
	owner := NewAccount{Grant{Name: c.Name, Role: Owner}, c.Password}
	err = o.desk.addAccount(ctx, Actor{Name: c.Name, Role: Owner, Via: ViaConsole}, owner, func(tx *sqldb.Tx) error {
		if _, err := o.spend(ctx, tx, passSetUp, key); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM admin_passes WHERE kind = ?", passSetUp); err != nil {
			return err
		}
		var accounts int
		if err := tx.GetContext(ctx, &accounts, "SELECT COUNT(*) FROM admin_accounts"); err != nil || accounts > 0 {
			return cmp.Or(err, errLinkSpent)
		}
		session, err = o.issue(ctx, tx, passSession, c.Name, SessionLifetime)
		return err
	})
	return session, err
}

// checkKey keeps a made-up key from costing a write, a password's hash or an audit entry.
func (o Door) checkKey(ctx context.Context, key string) error {
	var known bool
	if err := o.lookUp(ctx, &known, "SELECT EXISTS (SELECT 1 FROM admin_passes WHERE hash = ?)", hashToken(key)); !known {
		return cmp.Or(err, errLinkSpent)
	}
	return nil
}

// LinkKey returns a key that signs an account in, once.
func (d *Desk) LinkKey(ctx context.Context, actor Actor, account Ref) (key string, err error) {
	name := accountName(account.ID)
	err = d.record(ctx, actor, deed{controlAccess, "account.link", name}, func() (effect, error) {
		return effect{changed: true}, d.db.Write(ctx, func(tx *sqldb.Tx) error {
			if found, err := accounts.Lock(ctx, tx, accountRow{Name: name}); err != nil || len(found) == 0 {
				return cmp.Or(err, refuse(codeNotFound, "there is no account of that name"))
			}
			key, err = d.Door().issue(ctx, tx, passLink, name, linkLifetime)
			return err
		})
	})
	return key, err
}

// Enter trades a key of LinkKey for a session.
func (o Door) Enter(ctx context.Context, key string) (session string, err error) {
	if err := o.checkKey(ctx, key); err != nil {
		return "", err
	}
	err = o.desk.db.Write(ctx, func(tx *sqldb.Tx) error {
		account, err := o.spend(ctx, tx, passLink, key)
		if err == nil {
			session, err = o.issue(ctx, tx, passSession, account, SessionLifetime)
		}
		return err
	})
	return session, err
}
