package wire

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// ProtocolVersion is the version of Jupyter's messaging specification.
const ProtocolVersion = "5.5"

var (
	delimiter   = []byte("<IDS|MSG>")
	emptyObject = []byte("{}")

	errSignature = errors.New("its signature is wrong")
	errReplay    = errors.New("it has been received before")
)

// A Message is one that was received and has a valid signature.
type Message struct {
	Route    [][]byte // the frames before the delimiter, which a reply repeats
	Type     string
	Header   json.RawMessage // as it came, for a reply's parent_header
	Parent   json.RawMessage
	Metadata json.RawMessage
	Content  json.RawMessage
}

type header struct {
	ID       string `json:"msg_id"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Type     string `json:"msg_type"`
	Version  string `json:"version"`
}

// A Codec signs and checks the messages of one kernel, on all its channels.
type Codec struct {
	key     []byte
	hash    func() hash.Hash
	session string
	sent    atomic.Int64

	mu sync.Mutex
	// Only a holder of the key adds to seen, so nothing need ever be forgotten.
	seen map[[16]byte]struct{}
}

// NewCodec returns the codec for a connection's key. An empty key turns signing off.
func NewCodec(c Connection) (*Codec, error) {
	hashes := map[string]func() hash.Hash{
		"hmac-sha224": sha256.New224, "hmac-sha256": sha256.New,
		"hmac-sha384": sha512.New384, "hmac-sha512": sha512.New,
	}
	if c.Key != "" && hashes[c.SignatureScheme] == nil {
		return nil, fmt.Errorf("the signature scheme %q is not supported; use hmac-sha256", c.SignatureScheme)
	}
	return &Codec{key: []byte(c.Key), hash: hashes[c.SignatureScheme], session: rand.Text(), seen: map[[16]byte]struct{}{}}, nil
}

func (c *Codec) sign(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(c.hash, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// Encode returns the frames of a new message. The parent header may be nil.
func (c *Codec) Encode(route [][]byte, kind string, parent json.RawMessage, content any) ([][]byte, error) {
	return c.EncodeWithMetadata(route, kind, parent, emptyObject, content)
}

// EncodeWithMetadata is Encode for a message that has metadata.
func (c *Codec) EncodeWithMetadata(
	route [][]byte, kind string, parent, metadata json.RawMessage, content any,
) ([][]byte, error) {
	head, err := json.Marshal(header{
		ID:       c.session + "_" + strconv.FormatInt(c.sent.Add(1), 10),
		Session:  c.session,
		Username: "kernel",
		Date:     time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
		Type:     kind,
		Version:  ProtocolVersion,
	})
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(content); err != nil {
		return nil, err
	}
	if parent == nil {
		parent = emptyObject
	}
	parts := [][]byte{head, parent, metadata, bytes.TrimSpace(body.Bytes())}
	return slices.Concat(route, [][]byte{delimiter, c.sign(parts)}, parts), nil
}

// Decode checks the signature before it parses anything.
func (c *Codec) Decode(frames [][]byte) (*Message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, delimiter) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it is not a Jupyter message")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if err := c.verify(signature, parts); err != nil {
		return nil, err
	}
	var head struct {
		Type string `json:"msg_type"`
	}
	if err := json.Unmarshal(parts[0], &head); err != nil || head.Type == "" {
		return nil, errors.New("its header has no msg_type")
	}
	return &Message{Route: frames[:at], Type: head.Type, Header: parts[0], Parent: parts[1], Metadata: parts[2], Content: parts[3]}, nil
}

func (c *Codec) verify(signature []byte, parts [][]byte) error {
	if len(c.key) == 0 {
		return nil
	}
	if !hmac.Equal(signature, c.sign(parts)) {
		return errSignature
	}
	var digest [16]byte
	if _, err := hex.Decode(digest[:], signature[:2*len(digest)]); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, replayed := c.seen[digest]; replayed {
		return errReplay
	}
	c.seen[digest] = struct{}{}
	return nil
}
