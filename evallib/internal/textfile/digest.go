package textfile

// A Digest identifies the bytes that were read.
type Digest struct {
	sha256 string
}

// SHA256 is in hexadecimal, and "" for a nil Digest. It may have to wait, so call it only to show or save it.
func (d *Digest) SHA256() string {
	if d == nil {
		return ""
	}
	return d.sha256
}

// Equal reports whether both stand for the same bytes. It never waits.
func (d *Digest) Equal(other *Digest) bool { return d.sha256 == other.sha256 }
