package wechat

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"net/http"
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
