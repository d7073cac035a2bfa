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
	"math/big"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"time"
)

var (
	merchantKey, platformKey, certificateKey = sync.OnceValue(newKey), sync.OnceValue(newKey), sync.OnceValue(newKey)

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
	private, err := x509.MarshalPKCS8PrivateKey(merchantKey())
	s.must(err)
	public, err := x509.MarshalPKIXPublicKey(&platformKey().PublicKey)
	s.must(err)
	s.PrivateKeyFile, s.PublicKeyFile = s.writePEM("apiclient_key.pem", "PRIVATE KEY", private), s.writePEM("pub_key.pem", "PUBLIC KEY", public)
}

func (s *Server) writePEM(name, kind string, der []byte) string {
	path := filepath.Join(s.t.TempDir(), name)
	s.must(os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
	return path
}

// PlatformCertificateFile writes the certificate that CertificateSerial names.
func (s *Server) PlatformCertificateFile() string {
	return s.writeCertificate("wechatpay.pem", CertificateSerial, certificateKey())
}

// MerchantCertificateFile writes the merchant's own certificate, which is easily mistaken for the platform's.
func (s *Server) MerchantCertificateFile() string {
	return s.writeCertificate("apiclient_cert.pem", Serial, merchantKey())
}

func (s *Server) writeCertificate(name, serial string, key *rsa.PrivateKey) string {
	const hexadecimal = 16
	number, _ := new(big.Int).SetString(serial, hexadecimal)
	template := &x509.Certificate{SerialNumber: number, NotBefore: s.now(), NotAfter: s.now().AddDate(5, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	s.must(err)
	return s.writePEM(name, "CERTIFICATE", der)
}

// SignWithCertificate chooses between the platform certificate and the public key, for all that follows.
func (s *Server) SignWithCertificate(chosen bool) { s.certificate.Store(chosen) }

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
	id, key := PublicKeyID, platformKey
	if s.certificate.Load() {
		id, key = CertificateSerial, certificateKey
	}
	signature, err := key().Sign(rand.Reader, sum[:], crypto.SHA256)
	s.must(err)
	return http.Header{
		"Wechatpay-Timestamp": {fmt.Sprint(at.Unix())}, "Wechatpay-Nonce": {nonce},
		"Wechatpay-Serial": {id}, "Wechatpay-Signature": {base64.StdEncoding.EncodeToString(signature)},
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
