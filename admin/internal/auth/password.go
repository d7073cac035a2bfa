package auth

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/redrain/redrain/admin/internal/action"
)

const (
	minPasswordRunes = 10
	maxPasswordBytes = 1024
)

// Passwords are hashed with Argon2id. A stored hash names its costs, so that they can be raised later.
const (
	scheme    = "argon2id-m19456-t2-p1"
	memoryKiB = 19456
	passes    = 2
	keyBytes  = 32
)

// hashing bounds the memory and the cores that a flood of sign-ins can take.
var hashing = make(chan struct{}, 2)

func checkPassword(text string) error {
	if utf8.RuneCountInString(text) < minPasswordRunes || len(text) > maxPasswordBytes {
		return action.Invalid("password", "admin:bad_password", "must have at least 10 characters, and at most 1,024 bytes")
	}
	return nil
}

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
