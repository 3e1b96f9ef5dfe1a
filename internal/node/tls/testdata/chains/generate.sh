#!/bin/sh
# Makes the certificates of chains.test.js, with OpenSSL 3.4. The one key is for that test only.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

key() { openssl ecparam -genkey -noout -name prime256v1 -out "$1"; }
key leaf.key
key "$work/root.key"
openssl req -x509 -key "$work/root.key" -subj /CN=Root -not_before 20200101000000Z -not_after 21200101000000Z -out root.pem
cp root.pem "$work"

# issue OUTPUT KEY ISSUER SUBJECT EXTENSIONS [SERIAL]
issue() {
  printf '%b\n' "$5" > "$work/extensions"
  openssl req -new -key "$2" -subj "$4" | openssl x509 -req -CA "$work/$3.pem" -CAkey "$work/$3.key" \
    -set_serial "${6:-7}" -not_before 20200101000000Z -not_after 21200101000000Z -extfile "$work/extensions" -out "$1"
}

name=subjectAltName=DNS:bank.test
issue good.pem leaf.key root /CN=bank.test $name
issue negative-serial.pem leaf.key root /CN=bank.test $name -7
issue key-usage.pem leaf.key root /CN=bank.test "$name\nkeyUsage=nonRepudiation"
issue any-purpose.pem leaf.key root /CN=bank.test "$name\nextendedKeyUsage=anyExtendedKeyUsage"
issue netscape-client.pem leaf.key root /CN=bank.test "$name\nnsCertType=client"

# constrained NAME CONSTRAINT LEAF_EXTENSIONS
constrained() {
  key "$work/$1.key"
  issue "$work/$1.pem" "$work/$1.key" root "/CN=$1" "basicConstraints=critical,CA:true\nnameConstraints=$2"
  issue "$1.pem" leaf.key "$1" /O=Bank/CN=bank.test "$3"
  cat "$work/$1.pem" >> "$1.pem"
}
constrained common-name-inside 'critical,permitted;DNS:test' basicConstraints=CA:false
constrained common-name-outside 'critical,permitted;DNS:shop.test' basicConstraints=CA:false
constrained common-name-excluded 'critical,excluded;DNS:bank.test' basicConstraints=CA:false
constrained alternative-name-outside 'critical,permitted;DNS:shop.test' $name
constrained directory-inside 'permitted;dirName:tree\n[tree]\nO=Bank' $name
constrained directory-outside 'permitted;dirName:tree\n[tree]\nO=Shop' $name

openssl x509 -in root.pem -addtrust serverAuth -out root-trusted.pem
openssl x509 -in root.pem -addtrust emailProtection -out root-for-email.pem
openssl x509 -in root.pem -addreject serverAuth -out root-rejected.pem

printf '[ca]\ndefault_ca=own\n[own]\ndatabase=%s\ndefault_md=sha256\n' "$work/index" > "$work/config"
touch "$work/index"
authority() { openssl ca -config "$work/config" -cert root.pem -keyfile "$work/root.key" "$@"; }
list() { authority -gencrl -out "$1" -crl_lastupdate "$2"0101000000Z -crl_nextupdate "$3"0101000000Z; }
list current.crl 2020 2120
list expired.crl 2020 2021
list early.crl 2119 2120
authority -revoke good.pem
list revoked.crl 2020 2120
