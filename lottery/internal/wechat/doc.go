// Package wechat speaks WeChat Pay's merchant transfer, API v3. It signs every
// request, believes a bill's state only under WeChat's signature, and sorts
// every failure into the few kinds that call for different handling. It keeps
// no state and never retries; package payer does both. No error quotes a key.
package wechat
