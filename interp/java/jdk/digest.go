package jdk

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/binary"
	"fmt"
	"hash"
	"hash/crc32"
	"strings"

	"github.com/jobscript/jobscript/interp/java/lang"
)

var (
	digestClass = lang.Declare("java.security.MessageDigest")
	crcClass    = lang.Declare("java.util.zip.CRC32")
	uuidClass   = lang.DeclareImmutable("java.util.UUID", "Comparable<UUID>")
)

// digest is a MessageDigest or a CRC32.
type digest struct {
	hash.Hash
	class     *lang.Class
	algorithm string
}

func (d *digest) JavaClass() *lang.Class { return d.class }

func (d *digest) update(data []byte) *digest {
	_, _ = d.Write(data) // a hash never fails
	return d
}

func (d *digest) finish() []byte {
	defer d.Reset()
	return d.Sum(nil)
}

func newHash(algorithm string) hash.Hash {
	switch strings.ReplaceAll(strings.ToUpper(algorithm), "-", "") {
	case "MD5":
		return md5.New()
	case "SHA", "SHA1":
		return sha1.New()
	case "SHA224":
		return sha256.New224()
	case "SHA256":
		return sha256.New()
	case "SHA384":
		return sha512.New384()
	case "SHA512":
		return sha512.New()
	case "SHA512/256":
		return sha512.New512_256()
	case "SHA3256":
		return sha3.New256()
	case "SHA3384":
		return sha3.New384()
	case "SHA3512":
		return sha3.New512()
	}
	panic(lang.NewThrowable(noSuchAlgorithm, "%s MessageDigest not available", algorithm))
}

func init() {
	digestClass.Define(func(m *lang.Members) {
		defineUpdates(m)
		m.Static("MessageDigest getInstance(String algorithm)", lang.Fn1(func(algorithm string) *digest {
			return &digest{newHash(algorithm), digestClass, strings.Clone(algorithm)}
		})).Describe("A digest such as MD5, SHA-1 or SHA-256.")
		m.Static("boolean isEqual(byte[] a, byte[] b)", lang.Fn2(bytes.Equal))
		m.Method("byte[] digest()", lang.Fn1((*digest).finish))
		m.Method("byte[] digest(byte[] data)", lang.Fn2(func(d *digest, data []byte) []byte { return d.update(data).finish() }))
		m.Method("String getAlgorithm()", lang.Fn1(func(d *digest) string { return d.algorithm })).ReadOnly()
	})
	crcClass.Define(func(m *lang.Members) {
		defineUpdates(m)
		m.New("()", lang.Fn0(func() *digest { return &digest{Hash: crc32.NewIEEE(), class: crcClass} }))
		m.Method("long getValue()", lang.Fn1(func(d *digest) int64 { return int64(binary.BigEndian.Uint32(d.Sum(nil))) })).ReadOnly()
	})
	uuidClass.Define(defineUUID)
}

func defineUpdates(m *lang.Members) {
	m.Method("void update(int value)", lang.Do2(func(_ *lang.Env, d *digest, b int32) { d.update([]byte{byte(b)}) }))
	m.Method("void update(byte[] data)", lang.Do2(func(_ *lang.Env, d *digest, data []byte) { d.update(data) }))
	m.Method("void update(byte[] data, int offset, int count)", lang.Do4(func(_ *lang.Env, d *digest, data []byte, offset, count int32) {
		d.update(bytesSpan(data, offset, count))
	}))
	m.Method("void reset()", lang.Do1(func(_ *lang.Env, d *digest) { d.Reset() }))
}

type uuid struct{ high, low int64 }

func (uuid) JavaClass() *lang.Class { return uuidClass }
func (u uuid) HashCode() int32      { return lang.HashLong(u.high ^ u.low) }

func (u uuid) String() string {
	digits := fmt.Sprintf("%016x%016x", uint64(u.high), uint64(u.low))
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
}

func (u uuid) CompareTo(other lang.Object) int32 {
	v := lang.Cast[uuid](other)
	return int32(cmp.Or(cmp.Compare(u.high, v.high), cmp.Compare(u.low, v.low)))
}

func versionedUUID(data [16]byte, version byte) uuid {
	data[6], data[8] = data[6]&0x0F|version<<4, data[8]&0x3F|0x80
	return uuid{int64(binary.BigEndian.Uint64(data[:])), int64(binary.BigEndian.Uint64(data[8:]))}
}

func parseUUID(text string) uuid {
	parts := strings.Split(text, "-")
	if len(text) > 36 {
		lang.Throw(lang.IllegalArgument, "UUID string too large")
	}
	if len(parts) != 5 {
		lang.Throw(lang.IllegalArgument, "Invalid UUID string: %s", text)
	}
	part := func(i, bits int) int64 { return orThrow(lang.ParseInteger(parts[i], 16, 64)) & (1<<bits - 1) }
	return uuid{part(0, 32)<<32 | part(1, 16)<<16 | part(2, 16), part(3, 16)<<48 | part(4, 48)}
}

func defineUUID(m *lang.Members) {
	m.New("(long high, long low)", lang.Fn2(func(high, low int64) uuid { return uuid{high, low} }))
	m.Static("UUID randomUUID()", lang.Fn0(func() uuid {
		var data [16]byte
		_, _ = rand.Read(data[:]) // it never fails
		return versionedUUID(data, 4)
	})).With(lang.Volatile).Describe("A new random identifier.")
	m.Static("UUID nameUUIDFromBytes(byte[] name)", lang.Fn1(func(name []byte) uuid { return versionedUUID(md5.Sum(name), 3) }))
	m.Static("UUID fromString(String text)", lang.Fn1(parseUUID))
	m.Method("long getMostSignificantBits()", lang.Fn1(func(u uuid) int64 { return u.high }))
	m.Method("long getLeastSignificantBits()", lang.Fn1(func(u uuid) int64 { return u.low }))
	m.Method("int version()", lang.Fn1(func(u uuid) int32 { return int32(u.high >> 12 & 0xF) }))
}
