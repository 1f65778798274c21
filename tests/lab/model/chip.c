// SPDX-License-Identifier: GPL-2.0
/* The register file. A register holds what was last written, unless it is named here. */
#include <linux/vmalloc.h>
#include "model.h"
#include "sdma.h"

#define RATE_HZ 10
#define CONTEXT_STRIDE 0x100
#define RSA_DONE 2ull
#define SBUS_READ_DONE 4ull

#define FROZEN (CCE_STATUS_SDMA_FROZE_SMASK | CCE_STATUS_RXE_FROZE_SMASK | \
		CCE_STATUS_TXE_FROZE_SMASK | CCE_STATUS_TXE_PIO_FROZE_SMASK)

static bool within(u32 offset, u32 first, u32 count)
{
	return offset >= first && offset < first + 8 * count;
}

/* Which context or engine has register `first` at this offset, or -1. */
static int instance(u32 offset, u32 first, u32 count)
{
	u32 distance = offset - first;

	return distance % CONTEXT_STRIDE || distance / CONTEXT_STRIDE >= count ? -1 : distance / CONTEXT_STRIDE;
}

bool chip_in_background(struct chip *chip)
{
	struct work_struct *work = current_work();

	return !in_task() || work == &chip->interrupt_work || work == &driver_of(chip)->update_cntr_work;
}

void chip_interrupt(struct chip *chip, unsigned int source)
{
	REG(chip, CCE_INT_STATUS + source / 64 * 8) |= BIT_ULL(source % 64);
	queue_work(system_highpri_wq, &chip->interrupt_work);
}

static void deliver_interrupts(struct work_struct *work)
{
	struct chip *chip = container_of(work, struct chip, interrupt_work);
	const u8 *map = (u8 *)&REG(chip, CCE_INT_MAP);
	unsigned int source;

	for (source = 0; source < 64 * CCE_NUM_INT_CSRS; source++) {
		u32 word = source / 64 * 8, vector = map[source] % VECTORS;
		irq_handler_t handler = smp_load_acquire(&chip->vector[vector].handler);

		if (!handler || !(REG(chip, CCE_INT_STATUS + word) & REG(chip, CCE_INT_MASK + word) & BIT_ULL(source % 64)))
			continue;
		local_bh_disable();
		local_irq_disable();
		handler(0, chip->vector[vector].arg);
		local_irq_enable();
		local_bh_enable();
	}
}

void chip_add(struct chip *chip, u32 offset, u64 amount)
{
	REG(chip, offset) += amount;
	if (within(offset, RCV_COUNTER_ARRAY32, RXE_NUM_32_BIT_COUNTERS) ||
	    within(offset, SEND_COUNTER_ARRAY32, TXE_NUM_32_BIT_COUNTER))
		REG(chip, offset) &= U32_MAX;
}

static void apply_rates(struct work_struct *work)
{
	struct chip *chip = container_of(work, struct chip, rate_work.work);
	u64 now = ktime_to_ms(ktime_get()), elapsed = now - chip->rates_applied_ms;
	int n;

	spin_lock_irq(&chip->lock);
	chip->rates_applied_ms = now;
	for (n = 0; n < MAX_RATES && chip->rate[n].offset; n++)
		if (chip->physical_state == PLS_LINKUP)
			chip_add(chip, chip->rate[n].offset, chip->rate[n].per_second * elapsed / MSEC_PER_SEC);
	spin_unlock_irq(&chip->lock);
	schedule_delayed_work(&chip->rate_work, HZ / RATE_HZ);
}

/*
 * Even the buffers of packets that are lost must come back: queries to the port itself share
 * their send queues, and would wait behind them for ever. The guest has no IOMMU.
 */
static void send_pio(struct chip *chip, u32 offset, u64 value)
{
	unsigned int context = offset >> 16 & 0xff;
	u64 credits = REG(chip, SEND_CTXT_CREDIT_RETURN_ADDR + CONTEXT_STRIDE * context);

	/* A packet's first block goes to the upper half of the window. */
	wire_send_word(chip, value, offset >= TXE_PIO_SIZE / 2 && offset / 8 % 8 == 0);
	if (++chip->pio_words[context] % 8 || !credits)
		return;
	((u64 *)phys_to_virt(credits))[context % 8] = chip->pio_words[context] / 8 & CR_COUNTER_MASK;
	chip_interrupt(chip, IS_SENDCREDIT_START + context);
}

static void send_dma(struct chip *chip, unsigned int engine, u64 tail)
{
	u32 base = CONTEXT_STRIDE * engine;
	u64 head_copy = REG(chip, SEND_DMA_HEAD_ADDR + base);
	u64 head = REG(chip, SEND_DMA_HEAD + base);

	REG(chip, SEND_DMA_HEAD + base) = tail;
	if (head == tail || !(REG(chip, SEND_DMA_CTRL + base) & SEND_DMA_CTRL_SDMA_ENABLE_SMASK))
		return;
	wire_send_dma(chip, phys_to_virt(REG(chip, SEND_DMA_BASE_ADDR + base)), head, tail);
	if (head_copy)
		*(u64 *)phys_to_virt(head_copy) = tail;
	chip_interrupt(chip, IS_SDMA_IDLE_START + engine);
}

static u64 read_register(struct chip *chip, u32 offset)
{
	u32 address;

	switch (offset) {
	case ASIC_QSFP1_IN:
		return cable_pins(chip);
	case ASIC_EEP_DATA:
		chip->eprom_address += 4;
		return eprom_word(chip->eprom_address - 4);
	case DC_DC8051_STS_CUR_STATE:
		return 0xa0ull << DC_DC8051_STS_CUR_STATE_FIRMWARE_SHIFT |
		       (u64)chip->physical_state << DC_DC8051_STS_CUR_STATE_PORT_SHIFT;
	case DC_DC8051_CFG_RAM_ACCESS_RD_DATA:
		TALLY(chip, firmware_memory_reads, 1);
		address = REG(chip, DC_DC8051_CFG_RAM_ACCESS_CTRL) >> DC_DC8051_CFG_RAM_ACCESS_CTRL_ADDRESS_SHIFT;
		return ((u64 *)chip->firmware)[address / 8 % (FIRMWARE_WORDS / 2)];
	case ASIC_STS_SBUS_RESULT:
		return SBUS_READ_DONE << ASIC_STS_SBUS_RESULT_RESULT_CODE_SHIFT |
		       (REG(chip, ASIC_CFG_SBUS_EXECUTE) & ASIC_CFG_SBUS_EXECUTE_EXECUTE_SMASK ?
			ASIC_STS_SBUS_RESULT_DONE_SMASK | ASIC_STS_SBUS_RESULT_RCV_DATA_VALID_SMASK : 0);
	}
	if (instance(offset, SEND_DMA_STATUS, TXE_NUM_SDMA_ENGINES) >= 0)
		return SEND_DMA_STATUS_ENG_HALTED_SMASK | SEND_DMA_STATUS_ENG_CLEANED_UP_SMASK;
	return REG(chip, offset);
}

static void write_register(struct chip *chip, u32 offset, u64 value)
{
	u64 old = REG(chip, offset);
	int n;

	REG(chip, offset) = value;
	switch (offset) {
	case ASIC_QSFP1_OE:
		return cable_drive(chip, value);
	case ASIC_QSFP1_OUT:
		chip->cable_interrupt |= !(value & QSFP_HFI0_RESET_N);
		return;
	case ASIC_EEP_ADDR_CMD:
		chip->eprom_address = value & 0xffffff;
		return;
	case DC_DC8051_CFG_HOST_CMD_0:
		return link_command(chip, value);
	case DCC_CFG_RESET:
		if (value & DCC_CFG_RESET_RESET_LCB)
			link_reset_block(chip);
		return;
	case MISC_CFG_RSA_CMD:
		REG(chip, MISC_CFG_FW_CTRL) = (value == 2 ? RSA_DONE : 0) << MISC_CFG_FW_CTRL_RSA_STATUS_SHIFT;
		return;
	case SEND_CTRL:
		REG(chip, offset) &= ~SEND_CTRL_CM_RESET_SMASK;
		return;
	case CCE_CTRL:
		if (value & CCE_CTRL_SPC_FREEZE_SMASK)
			REG(chip, CCE_STATUS) |= FROZEN;
		if (value & CCE_CTRL_SPC_UNFREEZE_SMASK)
			REG(chip, CCE_STATUS) &= ~FROZEN;
		return;
	case ASIC_QSFP1_CLEAR:
		REG(chip, ASIC_QSFP1_STATUS) &= ~value;
		return;
	case DCC_ERR_FLG_CLR:
		REG(chip, DCC_ERR_FLG) &= ~value;
		return;
	case DC_DC8051_ERR_CLR:
		REG(chip, DC_DC8051_ERR_FLG) &= ~value;
		return;
	}
	if (within(offset, CCE_INT_CLEAR, CCE_NUM_INT_CSRS))
		REG(chip, offset - CCE_INT_CLEAR + CCE_INT_STATUS) &= ~value;
	n = instance(offset, SEND_DMA_TAIL, TXE_NUM_SDMA_ENGINES);
	if (n >= 0)
		send_dma(chip, n, value);
	/* The driver starts an engine by halting it, and then waits for this "error". */
	n = instance(offset, SEND_DMA_CTRL, TXE_NUM_SDMA_ENGINES);
	if (n >= 0 && value & ~old & SEND_DMA_CTRL_SDMA_HALT_SMASK) {
		REG(chip, SEND_DMA_ENG_ERR_STATUS + CONTEXT_STRIDE * n) |= SEND_DMA_ENG_ERR_STATUS_SDMA_HALT_ERR_SMASK;
		chip_interrupt(chip, IS_SDMAENG_ERR_START + n);
	}
	n = instance(offset, SEND_DMA_ENG_ERR_CLEAR, TXE_NUM_SDMA_ENGINES);
	if (n >= 0)
		REG(chip, SEND_DMA_ENG_ERR_STATUS + CONTEXT_STRIDE * n) &= ~value;
	n = instance(offset, SEND_CTXT_CTRL, TXE_NUM_CONTEXTS);
	if (n >= 0 && value & ~old & SEND_CTXT_CTRL_CTXT_ENABLE_SMASK)
		chip->pio_words[n] = 0;
}

static struct chip *chip_at(const volatile void __iomem *address)
{
	return &chips[((unsigned long)address >> 40) - 1];
}

u64 model_read(const volatile void __iomem *address)
{
	struct chip *chip = chip_at(address);
	u32 offset = (unsigned long)address;
	unsigned long flags;
	u64 value;

	spin_lock_irqsave(&chip->lock, flags);
	if (chip_in_background(chip))
		TALLY(chip, background_reads, 1);
	else
		TALLY(chip, register_reads, 1);
	value = read_register(chip, offset);
	/* Reading the 8051's messages takes them. */
	if (offset == DC_DC8051_DBG_ERR_INFO_SET_BY_8051)
		REG(chip, offset) = 0;
	spin_unlock_irqrestore(&chip->lock, flags);
	return value;
}

void model_write(u64 value, volatile void __iomem *address)
{
	struct chip *chip = chip_at(address);
	u32 offset = (unsigned long)address;
	unsigned long flags;

	spin_lock_irqsave(&chip->lock, flags);
	if (!chip_in_background(chip) && offset < TXE_PIO_SEND && instance(offset, SEND_DMA_TAIL, TXE_NUM_SDMA_ENGINES) < 0)
		TALLY(chip, register_writes, 1);
	if (offset >= TXE_PIO_SEND)
		send_pio(chip, offset - TXE_PIO_SEND, value);
	else
		write_register(chip, offset, value);
	spin_unlock_irqrestore(&chip->lock, flags);
}

/* A wait names no chip, so all of them are charged to the first. */
void model_delay(unsigned long microseconds)
{
	TALLY(&chips[0], busy_wait_us, microseconds);
	mdelay(microseconds / 1000);
	udelay(microseconds % 1000);
}

static u64 temperatures(u64 now, u64 low, u64 high, u64 critical)
{
	return 4 * now << ASIC_STS_THERM_CURR_TEMP_SHIFT | 4 * low << ASIC_STS_THERM_LO_TEMP_SHIFT |
	       4 * high << ASIC_STS_THERM_HI_TEMP_SHIFT | 4 * critical << ASIC_STS_THERM_CRIT_TEMP_SHIFT;
}

int chip_power_on(struct chip *chip)
{
	chip->registers = vzalloc(TXE_PIO_SEND);
	if (!chip->registers)
		return -ENOMEM;
	spin_lock_init(&chip->lock);
	INIT_WORK(&chip->interrupt_work, deliver_interrupts);
	INIT_DELAYED_WORK(&chip->rate_work, apply_rates);
	INIT_DELAYED_WORK(&chip->manager_work, manager_sweep);
	INIT_WORK(&chip->repress_work, manager_repress);
	INIT_LIST_HEAD(&chip->outgoing);
	init_waitqueue_head(&chip->has_outgoing);
	init_waitqueue_head(&chip->unstuck);
	INIT_KFIFO(chip->traps);
#define X(name, initial) chip->knob.name = initial;
	KNOBS(X)
#undef X
	chip->knob.lid += chip->number;

	/* Real silicon (implementation code 0) of stepping B1. */
	REG(chip, CCE_REVISION) = 3 << CCE_REVISION_SW_SHIFT | 7 << CCE_REVISION_CHIP_REV_MAJOR_SHIFT | 0x11;
	REG(chip, RCV_CONTEXTS) = RXE_NUM_CONTEXTS;
	REG(chip, RCV_ARRAY_CNT) = 65536;
	REG(chip, SEND_CONTEXTS) = TXE_NUM_CONTEXTS;
	REG(chip, SEND_DMA_ENGINES) = TXE_NUM_SDMA_ENGINES;
	REG(chip, SEND_PIO_MEM_SIZE) = SZ_1M;
	REG(chip, SEND_DMA_MEM_SIZE) = 392 * SZ_1K;
	REG(chip, RCV_STATUS) = RCV_STATUS_RX_RBUF_INIT_DONE_SMASK;
	REG(chip, ASIC_STS_THERM) = temperatures(52, 0, 95, 105);

	cable_drive(chip, 0);
	cable_plug(chip, OPTICAL);
	link_power_on(chip);
	schedule_delayed_work(&chip->rate_work, 0);
	return 0;
}

void chip_power_off(struct chip *chip)
{
	cancel_delayed_work_sync(&chip->link_work);
	cancel_delayed_work_sync(&chip->manager_work);
	cancel_delayed_work_sync(&chip->rate_work);
	cancel_work_sync(&chip->interrupt_work);
	vfree(chip->registers);
}
