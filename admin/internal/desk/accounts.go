package desk

import (
	"cmp"
	"context"
	"crypto/rand"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/admin/internal/password"
	"github.com/redrain/redrain/internal/sqldb"
)

const (
	minPasswordRunes = 10
	maxPasswordBytes = 1024
	maxAccountBytes  = 64
)

var (
	accounts       = sqldb.NewTable[accountRow]("admin_accounts")
	accountPattern = regexp.MustCompile(`^[\pL\pN][\pL\pN._@+-]*$`)
)

type accountRow struct {
	Name            string `db:"name,key"`
	Password        string `db:"password"`
	Role            Role   `db:"role"`
	Merchant        string `db:"merchant"`
	CreatedBy       string `db:"created_by"`
	CreatedAtMillis int64  `db:"created_at"`
}

// Account is a person who signs in to the console.
type Account struct {
	Grant
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

// AccountList holds all accounts, by name.
type AccountList struct {
	Accounts []Account `json:"accounts"`
}

// NewAccount asks for an account.
type NewAccount struct {
	Grant
	Password string `json:"password,omitempty" doc:"At least 10 characters. If it is left out, one is made."`
}

// Credentials hold a password, which cannot be had again.
type Credentials struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

// Accounts lists the console's accounts, by name.
func (d *Desk) Accounts(ctx context.Context, actor Actor) (AccountList, error) {
	if err := actor.require(controlAccess); err != nil {
		return AccountList{}, err
	}
	var rows []accountRow
	err := d.db.SelectContext(ctx, &rows, accounts.Select()+" ORDER BY name")
	return AccountList{describeAll(rows, accountRow.describe)}, err
}

// AddAccount makes an account. Names are kept in lower case.
func (d *Desk) AddAccount(ctx context.Context, actor Actor, in NewAccount) (Credentials, error) {
	in.Name, in.Password = accountName(in.Name), cmp.Or(in.Password, rand.Text())
	return Credentials{in.Name, in.Password}, d.addAccount(ctx, actor, in, func(*sqldb.Tx) error { return nil })
}

// addAccount calls first before it inserts the account, in the same transaction.
func (d *Desk) addAccount(ctx context.Context, actor Actor, in NewAccount, first func(*sqldb.Tx) error) error {
	return d.record(ctx, actor, deed{controlAccess, "account.add", in.Name}, func() (effect, error) {
		if err := cmp.Or(checkAccountName(in.Name), in.checkRole(), checkPassword(in.Password)); err != nil {
			return effect{}, err
		}
		if in.Role == Payer {
			return effect{}, invalid("role", "payer is for tokens, and cannot sign in")
		}
		row := accountRow{in.Name, password.Hash(in.Password), in.Role, in.Merchant, actor.Name, d.now().UnixMilli()}
		return effect{true, nil, in.Grant}, d.db.Write(ctx, func(tx *sqldb.Tx) error {
			if err := first(tx); err != nil {
				return err
			}
			if found, err := accounts.Find(ctx, tx, row); err != nil || len(found) > 0 {
				return cmp.Or[error](err, &Refusal{Code: codeNameTaken, Field: "name", Detail: "name is taken; choose another"})
			}
			return accounts.Insert(ctx, tx, row)
		})
	})
}

// RemoveAccount deletes an account and ends its sign-ins. It refuses the last owner.
func (d *Desk) RemoveAccount(ctx context.Context, actor Actor, account Ref) (removed Account, err error) {
	name := accountName(account.ID)
	err = d.record(ctx, actor, deed{controlAccess, "account.remove", name}, func() (effect, error) {
		err := d.db.Write(ctx, func(tx *sqldb.Tx) error {
			var owners []string
			if err := tx.SelectContext(ctx, &owners, "SELECT name FROM admin_accounts WHERE role = 'owner'"+tx.ForUpdate()); err != nil {
				return err
			}
			if len(owners) == 1 && owners[0] == name {
				return refuse(codeLastOwner, "the last owner cannot be removed; add another first")
			}
			row, err := signOutEverywhere(ctx, tx, name)
			if removed = row.describe(); err != nil {
				return err
			}
			_, err = tx.ExecContext(ctx, "DELETE FROM admin_accounts WHERE name = ?", name)
			return err
		})
		return effect{true, removed.Grant, nil}, err
	})
	return removed, err
}

func accountName(typed string) string {
	return strings.ToLower(strings.ToValidUTF8(strings.TrimSpace(typed), "?"))
}

func checkAccountName(name string) error {
	if !accountPattern.MatchString(name) || len(name) > maxAccountBytes {
		return invalid("name", "must be one word of letters, digits and . _ @ + -, of at most 64 bytes")
	}
	return nil
}

func checkPassword(text string) error {
	if utf8.RuneCountInString(text) < minPasswordRunes || len(text) > maxPasswordBytes {
		return invalid("password", "must have at least 10 characters, and at most 1,024 bytes")
	}
	return nil
}

func (r accountRow) describe() Account {
	return Account{Grant{r.Name, r.Role, r.Merchant}, r.CreatedBy, time.UnixMilli(r.CreatedAtMillis).UTC()}
}

func (r accountRow) actor() Actor { return Actor{r.Name, r.Role, r.Merchant, ViaConsole} }
