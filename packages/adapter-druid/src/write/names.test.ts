import { expect, it } from 'vitest';
import { entityName } from './names.ts';

it.each([
  ['müşteri', 'Musteri'],
  ['créer_réservation', 'CreerReservation'],
  ['2fa', 'Action2fa'],
])('names the entity of %s %s', (name, entity) => {
  expect(entityName(name)).toBe(entity);
});
