// URL and URLSearchParams.
let length = 0;
for (let i = 0; i < 80000; i++) {
  const url = new URL(`/items/${i}?page=2&q=red+shoes#top`, 'https://shop.example.com:8443');
  length += url.pathname.length + url.hostname.length + url.searchParams.get('q').length;
  url.searchParams.set('page', '3');
  length += url.href.length;
}
console.log(length);
