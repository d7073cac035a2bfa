package wechat

import (
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	maxSkew         = 5 * time.Minute
	signatureHeader = "Wechatpay-Signature"
)

const billFinished = "MCHTRANSFER.BILL.FINISHED"

// ErrOtherEvent is a true callback that is not about a transfer.
var ErrOtherEvent = errors.New("the callback is not about a transfer")

type resource struct {
	Ciphertext     []byte `json:"ciphertext"`
	Nonce          string `json:"nonce"`
	AssociatedData string `json:"associated_data"`
}

// OpenCallback verifies and decrypts a callback.
func (c *Client) OpenCallback(header http.Header, body []byte) (report Report, err error) {
	if err := c.verify(header, body); err != nil {
		return report, err
	}
	var callback struct {
		EventType string   `json:"event_type"`
		Resource  resource `json:"resource"`
	}
	if json.Unmarshal(body, &callback) != nil {
		return report, errors.New("the body is not a callback's JSON")
	}
	if callback.EventType != billFinished {
		return report, ErrOtherEvent
	}
	text, err := c.decrypt(callback.Resource)
	if err != nil {
		return report, err
	}
	if json.Unmarshal(text, &report) != nil || report.MerchantID+report.MerchantIDAlt == "" || report.AmountFen == 0 || report.OpenID == "" {
		return report, errors.New("the resource does not name a merchant, an amount and an openid")
	}
	return report, report.check()
}

func (c *Client) decrypt(r resource) ([]byte, error) {
	block, err := aes.NewCipher([]byte(c.APIv3Key))
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	if len(r.Nonce) != gcm.NonceSize() {
		return nil, errors.New("the resource's nonce is not 12 bytes long")
	}
	text, err := gcm.Open(nil, []byte(r.Nonce), r.Ciphertext, []byte(r.AssociatedData))
	if err != nil {
		return nil, errors.New("the resource cannot be decrypted; check api_v3_key")
	}
	return text, nil
}

func digest(lines ...string) []byte {
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n") + "\n"))
	return sum[:]
}

func (c *Client) authorization(method, path, body string) (string, error) {
	timestamp, nonce := strconv.FormatInt(c.now().Unix(), 10), rand.Text()
	signature, err := rsa.SignPKCS1v15(nil, c.privateKey, crypto.SHA256, digest(method, path, timestamp, nonce, body))
	return fmt.Sprintf("WECHATPAY2-SHA256-RSA2048 mchid=%q,nonce_str=%q,timestamp=%q,serial_no=%q,signature=%q",
		c.MerchantID, nonce, timestamp, c.Serial, base64.StdEncoding.EncodeToString(signature)), err
}

// verify checks that WeChat wrote a reply or a callback, and lately.
func (c *Client) verify(header http.Header, body []byte) error {
	id, timestamp := header.Get("Wechatpay-Serial"), header.Get("Wechatpay-Timestamp")
	key := c.publicKeys.find(id)
	if key == nil {
		return fmt.Errorf("the signature is by the key %.64q, which public_key_files lacks", id)
	}
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || c.now().Sub(time.Unix(seconds, 0)).Abs() > maxSkew {
		return errors.New("the signature's time is over five minutes from this server's clock")
	}
	signature, err := base64.StdEncoding.DecodeString(header.Get(signatureHeader))
	if err != nil || rsa.VerifyPKCS1v15(key, crypto.SHA256, digest(timestamp, header.Get("Wechatpay-Nonce"), string(body)), signature) != nil {
		return errors.New("the signature is wrong")
	}
	return nil
}
