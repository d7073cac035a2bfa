package wechat

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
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
