package wechatdouble

import (
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"
)

var (
	merchantKey, platformKey = sync.OnceValue(newKey), sync.OnceValue(newKey)

	authorizationForm = regexp.MustCompile(`^WECHATPAY2-SHA256-RSA2048 (\w+="[^"]+",){4}\w+="[^"]+"$`)
	authorizationPart = regexp.MustCompile(`(\w+)="([^"]+)"`)
)

func newKey() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err) // the size is valid
	}
	return key
}

func (s *Server) writeKeys() {
	dir := s.t.TempDir()
	write := func(name, kind string, der []byte) string {
		path := filepath.Join(dir, name)
		s.must(os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	private, err := x509.MarshalPKCS8PrivateKey(merchantKey())
	s.must(err)
	public, err := x509.MarshalPKIXPublicKey(&platformKey().PublicKey)
	s.must(err)
	s.PrivateKeyFile, s.PublicKeyFile = write("apiclient_key.pem", "PRIVATE KEY", private), write("pub_key.pem", "PUBLIC KEY", public)
}

func (s *Server) checkAuthorization(r *http.Request, body []byte) (problem string) {
	header, part := r.Header.Get("Authorization"), map[string]string{}
	for _, match := range authorizationPart.FindAllStringSubmatch(header, -1) {
		part[match[1]] = match[2]
	}
	seconds, timeErr := strconv.ParseInt(part["timestamp"], 10, 64)
	signature, encodingErr := base64.StdEncoding.DecodeString(part["signature"])
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%s\n", r.Method, r.RequestURI, part["timestamp"], part["nonce_str"], body))
	switch {
	case !authorizationForm.MatchString(header):
		return "Authorization is malformed"
	case part["mchid"] != MerchantID || part["serial_no"] != Serial:
		return "the merchant or the serial is unknown"
	case timeErr != nil || max(seconds-s.now().Unix(), s.now().Unix()-seconds) > 300:
		return "the timestamp is off"
	case s.nonces[part["nonce_str"]] || len(part["nonce_str"]) > 32:
		return "the nonce is used or too long"
	case encodingErr != nil || rsa.VerifyPKCS1v15(&merchantKey().PublicKey, crypto.SHA256, sum[:], signature) != nil:
		return "the signature is wrong"
	}
	s.nonces[part["nonce_str"]] = true
	return ""
}

func (s *Server) sign(body []byte, at time.Time) http.Header {
	nonce := rand.Text()
	sum := sha256.Sum256(fmt.Appendf(nil, "%d\n%s\n%s\n", at.Unix(), nonce, body))
	signature, err := platformKey().Sign(rand.Reader, sum[:], crypto.SHA256)
	s.must(err)
	return http.Header{
		"Wechatpay-Timestamp": {fmt.Sprint(at.Unix())}, "Wechatpay-Nonce": {nonce},
		"Wechatpay-Serial": {PublicKeyID}, "Wechatpay-Signature": {base64.StdEncoding.EncodeToString(signature)},
	}
}

// Callback returns a bill's notification, for the test to deliver as often as
// it likes. Changes overwrite fields of the resource, and fault spoils the signature.
func (s *Server) Callback(number string, fault Fault, changes map[string]any) (http.Header, []byte) {
	resource := s.Bill(number).details()
	maps.Copy(resource, changes)
	block, err := aes.NewCipher([]byte(APIv3Key))
	s.must(err)
	gcm, err := cipher.NewGCM(block)
	s.must(err)
	const associated = "mch_payment"
	nonce := rand.Text()[:gcm.NonceSize()]
	body := s.encode(fields{
		"id": rand.Text(), "event_type": "MCHTRANSFER.BILL.FINISHED", "resource_type": "encrypt-resource",
		"resource": fields{
			"algorithm": "AEAD_AES_256_GCM", "nonce": nonce, "associated_data": associated,
			"ciphertext": gcm.Seal(nil, []byte(nonce), s.encode(resource), []byte(associated)),
		},
	})
	return s.spoiledSignature(body, fault), body
}
