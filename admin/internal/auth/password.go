package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/internal/sqldb"
)

const (
	minPasswordRunes = 10
	maxPasswordBytes = 1024
)

// After the free guesses at an account's password, each must wait twice as long as the last.
const (
	freeGuesses = 5
	firstWait   = 15 * time.Second
	mostDoubled = 6
	guessMemory = time.Hour
)

var (
	guesses = sqldb.NewTable[guessRow]("admin_guesses")

	errWrongPassword = action.Refuse(action.CodeUnauthorized, "admin:wrong_password", "the name or the password is wrong")
	// ErrTooManyTries refuses a sign-in that comes too soon after wrong ones.
	ErrTooManyTries   = action.Refuse(action.CodeRateLimited, "admin:too_many_tries", "there have been too many tries; wait a few minutes")
	errTooManySignIns = action.Refuse(action.CodeOverloaded, "admin:too_many_sign_ins", "too many people are signing in; try again in a moment")
)

type guessRow struct {
	Name         string `db:"name,key"`
	Guesses      int64  `db:"guesses"`
	LastAtMillis int64  `db:"last_at"`
}

// verify checks a password. An unknown name gets the same answer as a wrong password.
func (s *Sessions) verify(ctx context.Context, c Credentials) (account accountRow, err error) {
	name := accountName(c.Name)
	if checkAccountName(name) != nil || len(c.Password) > maxPasswordBytes {
		return account, errWrongPassword
	}
	if s.verifying.Enter(ctx) != nil {
		return account, errTooManySignIns
	}
	defer s.verifying.Leave()
	// The guess is counted before it is checked, so that concurrent guesses count too.
	if err := s.db.Write(ctx, func(tx *sqldb.Tx) error { return countGuess(ctx, tx, name, s.now()) }); err != nil {
		return account, err
	}
	if err := s.db.GetContext(ctx, &account, accounts.Select()+" WHERE name = ?", name); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return account, err
	}
	if !passwordMatches(account.Password, c.Password) {
		return account, errWrongPassword
	}
	return account, s.db.Write(ctx, func(tx *sqldb.Tx) error { return guesses.Delete(ctx, tx, guessRow{Name: name}) })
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
		return ErrTooManyTries
	}
	return guesses.Upsert(ctx, tx, guessRow{name, last.Guesses + 1, now.UnixMilli()})
}

func pruneGuesses(ctx context.Context, tx *sqldb.Tx, now time.Time) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM admin_guesses WHERE last_at < ?", now.Add(-guessMemory).UnixMilli())
	return err
}

func checkPassword(text string) error {
	if utf8.RuneCountInString(text) < minPasswordRunes || len(text) > maxPasswordBytes {
		return action.Invalid("password", "admin:bad_password", "must have at least 10 characters, and at most 1,024 bytes")
	}
	return nil
}

// Passwords are hashed with Argon2id. A stored hash names its costs, so that they can be raised later.
const (
	scheme    = "argon2id-m19456-t2-p1"
	memoryKiB = 19456
	passes    = 2
	keyBytes  = 32
)

// hashing bounds the memory and the cores that a flood of sign-ins can take.
var hashing = make(chan struct{}, 2)

func hashPassword(password string) string {
	salt := rand.Text()
	return scheme + "$" + salt + "$" + derive(password, salt)
}

// passwordMatches takes as long for an empty hash, so that timing does not tell which names exist.
func passwordMatches(hash, password string) bool {
	salt, key, _ := strings.Cut(strings.TrimPrefix(hash, scheme+"$"), "$")
	return subtle.ConstantTimeCompare([]byte(derive(password, salt)), []byte(key)) == 1
}

// derive normalises first, since keyboards encode one letter in several ways.
func derive(password, salt string) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return hex.EncodeToString(argon2.IDKey([]byte(norm.NFKC.String(password)), []byte(salt), passes, memoryKiB, 1, keyBytes))
}
