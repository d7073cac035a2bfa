// Package password hashes passwords with Argon2id.
package password

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/hex"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// A stored hash names its costs, so that they can be raised later.
const (
	scheme    = "argon2id-m19456-t2-p1"
	memoryKiB = 19456
	passes    = 2
	keyBytes  = 32
)

// hashing bounds the memory and the cores that a flood of sign-ins can take.
var hashing = make(chan struct{}, 2)

// Hash returns the text to store.
func Hash(password string) string {
	salt := rand.Text()
	return scheme + "$" + salt + "$" + derive(password, salt)
}

// Matches takes as long for an empty hash, so that an unknown name does not show.
func Matches(hash, password string) bool {
	salt, key, _ := strings.Cut(strings.TrimPrefix(hash, scheme+"$"), "$")
	return subtle.ConstantTimeCompare([]byte(derive(password, salt)), []byte(key)) == 1
}

// derive normalises first, since keyboards spell one letter in several ways.
func derive(password, salt string) string {
	hashing <- struct{}{}
	defer func() { <-hashing }()
	return hex.EncodeToString(argon2.IDKey([]byte(norm.NFKC.String(password)), []byte(salt), passes, memoryKiB, 1, keyBytes))
}
