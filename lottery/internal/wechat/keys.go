package wechat

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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

func readPublicKeys(files map[string]string) (map[string]*rsa.PublicKey, error) {
	keys := map[string]*rsa.PublicKey{}
	for id, path := range files {
		der, err := readPEM("public_key_files", path)
		if err != nil {
			return nil, err
		}
		parsed, err := x509.ParsePKIXPublicKey(der)
		key, ok := parsed.(*rsa.PublicKey)
		if err := require(err == nil && ok && key.N.BitLen() >= keyBits, "public_key_files", "must each hold WeChat Pay's RSA public key, as pub_key.pem does"); err != nil {
			return nil, err
		}
		keys[id] = key
	}
	return keys, nil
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
