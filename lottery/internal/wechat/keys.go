package wechat

import (
	"cmp"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

const (
	keyBits         = 2048
	maxKeyFileBytes = 64 << 10
)

func readPrivateKey(path string) (*rsa.PrivateKey, error) {
	der, err := readPEM("private_key_file", path)
	if err != nil {
		return nil, err
	}
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		parsed, err = x509.ParsePKCS1PrivateKey(der)
	}
	key, ok := parsed.(*rsa.PrivateKey)
	return key, require(err == nil && ok && key.N.BitLen() == keyBits, "private_key_file", "must hold the merchant's 2048-bit RSA key, as apiclient_key.pem does")
}

// publicKeys verify WeChat's signatures. Each is a WeChat Pay public key, or that of a platform certificate.
type publicKeys struct {
	byID map[string]*rsa.PublicKey
	// preferred is the id that requests name: a public key's if there is one, since those replace certificates.
	preferred string
}

func (k publicKeys) find(id string) *rsa.PublicKey { return k.byID[plainID(id)] }

// plainID ignores the ways in which tools differ when they print a serial number.
func plainID(id string) string { return strings.TrimLeft(strings.ToUpper(id), "0") }

func readPublicKeys(files map[string]string, own *rsa.PrivateKey) (publicKeys, error) {
	keys := publicKeys{byID: map[string]*rsa.PublicKey{}}
	var keyID, serial string
	for id, path := range files {
		key, certificate, err := readPublicKey(path)
		if err != nil {
			return keys, err
		}
		if own != nil && own.PublicKey.Equal(key) {
			return keys, require(false, "public_key_files", "must hold WeChat Pay's key or platform certificate, not the merchant's own, which apiclient_cert.pem is")
		}
		if keys.byID[plainID(id)] = key; certificate == nil {
			keyID = max(keyID, id)
			continue
		}
		number := fmt.Sprintf("%X", certificate.SerialNumber.Bytes())
		keys.byID[plainID(number)], serial = key, max(serial, number)
	}
	keys.preferred = cmp.Or(keyID, serial)
	return keys, nil
}

// readPublicKey returns no certificate for a bare key. The operator vouches for
// a certificate as for a key, so its issuer and its dates are not checked.
func readPublicKey(path string) (*rsa.PublicKey, *x509.Certificate, error) {
	der, err := readPEM("public_key_files", path)
	if err != nil {
		return nil, nil, err
	}
	parsed, _ := x509.ParsePKIXPublicKey(der) // nil if it is something else
	certificate, err := x509.ParseCertificate(der)
	if err == nil {
		parsed = certificate.PublicKey
	}
	key, ok := parsed.(*rsa.PublicKey)
	return key, certificate, require(ok && key.N.BitLen() >= keyBits, "public_key_files", "must each hold WeChat Pay's RSA public key, as pub_key.pem does, or a platform certificate")
}

func readPEM(setting, path string) ([]byte, error) {
	text, err := readStart(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the path may be a pasted key
	}
	if err != nil {
		return nil, fmt.Errorf("wechat: %s must name a file that can be read: %w", setting, err)
	}
	block, _ := pem.Decode(text)
	if block == nil {
		return nil, require(false, setting, "must name a PEM file, which starts with -----BEGIN")
	}
	return block.Bytes, nil
}

func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, maxKeyFileBytes))
	return text, errors.Join(err, file.Close())
}
