package jdk

import (
	"iter"
	"time"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/hashorder"
	"github.com/jobscript/jobscript/interp/java/lang"
)

var propertiesClass = lang.Declare("java.util.Properties", "Hashtable<Object,Object>")

func newProperties() *Map { return newMap(propertiesClass, hashorder.DefaultCapacity) }

// asText is null for anything but a String.
func asText(o lang.Object) lang.Opt[string] {
	text, ok := o.(string)
	return optionalText(text, ok)
}

func property(m lang.Map, key string, fallback lang.Opt[string]) lang.Opt[string] {
	if text := asText(valueAt(m, key)); text.Valid {
		return text
	}
	return fallback
}

func keyEnumeration(m lang.Map) enumeration { return enumeration{viewOf(m, keysPart).iterator()} }

func init() {
	hashtableClass.Define(func(m *lang.Members) {
		m.Method("Enumeration<K> keys()", lang.Fn1(keyEnumeration)).ReadOnly()
		m.Method("Enumeration<V> elements()", lang.Fn1(func(m lang.Map) enumeration { return enumeration{viewOf(m, valuesPart).iterator()} })).ReadOnly()
	})
	propertiesClass.Define(func(m *lang.Members) {
		m.New("()", lang.Fn0(newProperties))
		defineProperties(m, itself[lang.Map])
	})
	lang.ContextClass.Define(defineContext)
}

// defineProperties adds what java.util.Properties and the context share.
func defineProperties[R any](m *lang.Members, mapOf func(R) lang.Map) {
	m.Method("String getProperty(String key)", lang.Fn2(func(r R, key string) lang.Opt[string] { return property(mapOf(r), key, lang.Opt[string]{}) })).
		ReadOnly().Describe("The text under a key, or null.")
	m.Method("String getProperty(String key, String fallback)", lang.Fn3(func(r R, key string, fallback lang.Opt[string]) lang.Opt[string] {
		return property(mapOf(r), key, fallback)
	})).ReadOnly()
	m.Method("Object setProperty(String key, String value)", lang.Fn3(func(r R, key, value string) lang.Object { return mapOf(r).Put(key, value) }))
	m.Method("Set<String> stringPropertyNames()", lang.Fn1(func(r R) *mapView {
		names := NewHashMap()
		for key, value := range mapOf(r).Entries() {
			if asText(key).Valid && asText(value).Valid {
				names.Put(key, value)
			}
		}
		return viewOf(frozenMap{names}, keysPart)
	})).ReadOnly()
	m.Method("Enumeration<Object> propertyNames()", lang.Fn1(func(r R) enumeration {
		return keyEnumeration(newMap(hashtableClass, 0).putAll(mapOf(r)))
	})).ReadOnly()
}

// SynchronizeContext copies the typed variables to the texts, as Talend's method of that name does.
func SynchronizeContext(_ *lang.Env, c *lang.Context) {
	for slot, variable := range c.Variables {
		switch value := c.Get(slot).(type) {
		case nil:
		case lang.Date:
			const pattern = "yyyy-MM-dd HH:mm:ss"
			c.Properties.Set(variable.Name, pattern+";"+dates.MustCompile(pattern).Format(value.Millis, time.Local))
		default:
			c.Properties.Set(variable.Name, lang.ToString(value))
		}
	}
}

func defineContext(m *lang.Members) {
	texts := func(c *lang.Context) lang.Map { return c.Properties }
	defineProperties(m, texts)
	m.Method("void synchronizeContext()", lang.Do1(SynchronizeContext)).Describe("Copies the variables to the texts that getProperty reads.")
	m.Method("Object get(Object key)", lang.Fn2(func(c *lang.Context, key notNull) lang.Object { return valueAt(texts(c), key) })).ReadOnly()
	m.Method("boolean containsKey(Object key)", lang.Fn2(func(c *lang.Context, key notNull) bool { return hasKey(texts(c), key) })).ReadOnly()
	m.Method("int size()", lang.Fn1(func(c *lang.Context) int32 { return int32(texts(c).Len()) })).ReadOnly()
	m.Method("String toString()", lang.Fn1(func(c *lang.Context) string { return newProperties().putAll(texts(c)).String() })).ReadOnly()
	m.Method("Enumeration<Object> keys()", lang.Fn1(func(c *lang.Context) enumeration { return keyEnumeration(texts(c)) })).ReadOnly()
	m.Method("Set<Object> keySet()", lang.Fn1(func(c *lang.Context) *mapView { return viewOf(texts(c), keysPart) }))
	m.Method("Set<Entry<Object,Object>> entrySet()", lang.Fn1(func(c *lang.Context) *mapView { return viewOf(texts(c), entriesPart) }))
	m.Method("Object put(Object key, Object value)", lang.Fn3(func(c *lang.Context, key, value notNull) lang.Object { return texts(c).Put(key, value) }))
	m.Method("Object remove(Object key)", lang.Fn2(func(c *lang.Context, key notNull) lang.Object { return texts(c).Remove(key) }))
}

// ContextTexts walks the texts of a context in the order of its propertyNames.
func ContextTexts(c *lang.Context) iter.Seq2[string, string] {
	return func(yield func(name, text string) bool) {
		for name, text := range newMap(hashtableClass, 0).putAll(c.Properties).Entries() {
			if !yield(lang.ToString(name), lang.ToString(text)) {
				return
			}
		}
	}
}
